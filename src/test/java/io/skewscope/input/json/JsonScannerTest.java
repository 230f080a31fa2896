package io.skewscope.input.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.skewscope.InFolder;
import io.skewscope.base.io.Content;
import io.skewscope.base.io.Sources;
import io.skewscope.engine.hadoop.key.WritableType;
import io.skewscope.input.Counted;
import io.skewscope.input.request.InputRequest;
import io.skewscope.input.request.Selection;
import io.skewscope.input.request.TextOptions;
import io.skewscope.input.row.RowMapper;
import io.skewscope.key.KeyFormat;
import io.skewscope.key.RowKeys;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.function.Failable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The same lines go through Jackson alone, and through the scanner first. */
class JsonScannerTest extends InFolder {
    private static final List<String> ODD_NAMES =
            List.of("K", " k", "k ", "\\u006b", "", "u.k", "kk", "研", "k", "U", "\u000bk", "\u212a", "\u2003k");
    private static final List<String> VALUES = List.of(
            "\"a\"",
            "\"b\"",
            "\"a fairly long value\"",
            "\"\"",
            "\" \"",
            "\"研é\"",
            "\"a\\\"b\"",
            "\"\\u0061\"",
            "\"\\ud800\"",
            "\"\\\\N\"",
            "\"7\"",
            "7",
            "12",
            "0",
            "-0",
            "-3",
            "1.50",
            "1e3",
            "-2.5E-7",
            "007",
            "1.",
            "-",
            "9223372036854775807",
            "12345678901234567890123",
            "true",
            "false",
            "null",
            "[]",
            "{}",
            "[1, \"]\", {\"k\": 2}]");
    private static final List<List<String>> KEYS = List.of(
            List.of("k"),
            List.of("k"),
            List.of("u.k"),
            List.of("k", "u.k"),
            List.of("k", "k"),
            List.of("u.k", "u.v"),
            List.of("u", "u.k"));
    private static final byte[] DAMAGE = {
        '"',
        '\\',
        '{',
        '}',
        '[',
        ']',
        ',',
        ':',
        ' ',
        '\t',
        '\n',
        '\r',
        0,
        '0',
        '-',
        '.',
        'e',
        'x',
        (byte) 0xc3,
        (byte) 0xff,
        (byte) 0x80
    };

    private int taken;

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4})
    void agreesWithJacksonOnResultsErrorsAndLines(long seed) {
        Random random = new Random(seed);
        int errors = 0;
        for (int round = 0; round < 300; round++) {
            long shape = random.nextLong();
            byte[] bytes = Stream.generate(() ->
                            object(new Random(random.nextInt(4) > 0 ? shape : random.nextLong()), random, 0)
                                    + any(random, List.of("\n", "\n", "\r\n", " \n", "\n\n")))
                    .limit(random.nextInt(1, round % 50 == 2 ? 2000 : 30))
                    .collect(joining())
                    .getBytes(UTF_8);
            for (int harm = round % 2 * random.nextInt(12); harm > 0; harm--) {
                bytes[random.nextInt(bytes.length)] = DAMAGE[random.nextInt(DAMAGE.length)];
            }
            List<String> keys = any(random, KEYS);
            Set<TextOptions.Flag> flags = Stream.of(TextOptions.Flag.SKIP_BAD_ROWS, TextOptions.Flag.MISSING_AS_NULL)
                    .filter(flag -> random.nextInt(4) > 0)
                    .collect(Collectors.toSet());
            InputRequest request = new InputRequest(
                    List.of(),
                    new Selection(
                            keys, null, false, round % 5 == 0 ? "v" : null, null, round % 7 == 0 ? "n" : null, null),
                    new TextOptions(null, null, null, "UTF-8", flags));
            KeyFormat format = new RowKeys(
                    Collections.nCopies(keys.size(), round % 6 == 0 ? WritableType.LONG : WritableType.TEXT),
                    List.of());
            List<String> reference = read(bytes, request, format, false);
            assertThat(read(bytes, request, format, true))
                    .as("%s in %s", request, new String(bytes, UTF_8))
                    .isEqualTo(reference);
            errors += Counted.failed(reference) ? 1 : 0;
        }
        assertThat(errors).isBetween(20, 150);
        assertThat(taken).isGreaterThan(500);
    }

    private List<String> read(byte[] bytes, InputRequest request, KeyFormat format, boolean scans) {
        return Counted.of(
                index -> Failable.get(() ->
                        new JsonLinesTable(
                                Content.plain(Sources.localFile(folder, "file"), new ByteArrayInputStream(bytes)),
                                JsonShape.LINES,
                                request) {
                            @Override
                            protected Shortcut shortcut(byte[] chunk, RowMapper mapper) {
                                Shortcut scanner = super.shortcut(chunk, mapper);
                                return new Shortcut() {
                                    @Override
                                    public int take(int start, long line) {
                                        int end = scans ? scanner.take(start, line) : -1;
                                        taken += end < 0 ? 0 : 1;
                                        return end;
                                    }

                                    @Override
                                    public void flush() {
                                        scanner.flush();
                                    }
                                };
                            }
                        }),
                request,
                format,
                true,
                folder);
    }

    /** The first dice choose its names and punctuation, and the second its values. */
    private static String object(Random shape, Random values, int depth) {
        List<String> fields = new ArrayList<>();
        for (String name : List.of("k", "v", "n", "u", "seven b", "a name of some length")) {
            String value = name.equals("u") && depth < 2 && shape.nextInt(10) > 0
                    ? object(shape, values, depth + 1)
                    : name.equals("n") ? "3" : any(values, values.nextBoolean() ? VALUES : VALUES.subList(0, 3));
            if (shape.nextInt(20) > 0) {
                fields.add("\"" + (shape.nextInt(40) == 0 ? any(shape, ODD_NAMES) : name) + "\""
                        + any(shape, List.of(":", ":", ": ", " : ")) + value);
            }
        }
        Collections.shuffle(fields, shape);
        return "{" + String.join(shape.nextBoolean() ? "," : ", ", fields) + "}";
    }

    private static <T> T any(Random random, List<T> items) {
        return items.get(random.nextInt(items.size()));
    }
}
