package io.skewscope.engine.hadoop;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.error.Warning;
import io.skewscope.base.text.Printable;
import io.skewscope.engine.JobProperties;
import io.skewscope.engine.hadoop.key.WritableType;
import io.skewscope.engine.partition.Hashed;
import io.skewscope.key.Key;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Hadoop's {@code KeyFieldBasedPartitioner}, which hashes parts of the key's text, named as for {@code sort -k}. */
final class KeyFieldHash {

    private static final String FIELD_COUNT = "num.key.fields.for.partition";

    private static final Pattern SPEC =
            Pattern.compile("(\\d{1,9})(?:\\.(\\d{1,9}))?[nr]*(?:,(\\d{1,9})(?:\\.(\\d{1,9}))?[nr]*)?");

    /** The span of one key spec. Fields and bytes count from 1, and a last field or byte of 0 means "to the end". */
    private record Span(int firstField, int firstByte, int lastField, int lastByte) {}

    private final List<Span> spans;
    private final byte[] separator;

    private KeyFieldHash(List<Span> spans, String separator) {
        this.spans = spans;
        this.separator = separator.getBytes(UTF_8);
    }

    static Hashed of(WritableType type, JobProperties properties, Consumer<Warning> warnings) {
        String separator = properties.get(JobProperties.KEY_FIELD_SEPARATOR).orElse("\t");
        if (separator.isEmpty()) {
            throw new UserException(
                    "%s %s is empty. Give it the text between the key's fields.",
                    Setting.PROPERTY, JobProperties.KEY_FIELD_SEPARATOR);
        }
        if (separator.getBytes(UTF_8).length > 1) {
            warnings.accept(Warning.of(
                    "With a separator of several bytes (%s), Hadoop misplaces every field after the first. This is simulated as Hadoop does it.",
                    Printable.quoted(separator)));
        }
        OptionalInt fields = properties.getInt(FIELD_COUNT);
        List<Span> spans = fields.isEmpty()
                ? parse(properties.get(JobProperties.KEY_FIELD_OPTIONS).orElse(""))
                : fields.getAsInt() < 1 ? List.of() : List.of(new Span(1, 1, fields.getAsInt(), 0));
        KeyFieldHash hash = new KeyFieldHash(spans, separator);
        return new Hashed(
                "KeyFieldBasedPartitioner",
                key -> hash.of(asText(type, key)),
                Hashed.Remainder.MASK,
                Hashed.Reach.FIELDS,
                null);
    }

    /** Returns the key's {@code toString()} form, which is what the partitioner hashes. */
    private static Key asText(WritableType type, Key key) {
        if (type == WritableType.BYTES) {
            return Key.of(HexFormat.ofDelimiter(" ").formatHex(key.toBytes()));
        }
        return type.isNumber() ? Key.of(type.display(key)) : WritableType.JAVA_STRING.parse(key);
    }

    private static List<Span> parse(String options) {
        List<Span> spans = new ArrayList<>();
        for (Matcher option = Pattern.compile("(?:^|\\s)-k\\s*(\\S+)").matcher(options); option.find(); ) {
            Matcher spec = SPEC.matcher(option.group(1));
            if (!spec.matches() || number(spec, 2, 1) == 0) {
                throw new UserException(
                        "%s %s: %s is not a key spec. Write -kFIELD[.BYTE][,FIELD[.BYTE]], counting from 1, as in"
                                + " -k1,2.",
                        Setting.PROPERTY, JobProperties.KEY_FIELD_OPTIONS, Printable.quoted("-k" + option.group(1)));
            }
            spans.add(new Span(number(spec, 1, 1), number(spec, 2, 1), number(spec, 3, 0), number(spec, 4, 0)));
        }
        // Options without a -k, such as a lone -n, mean the whole key's bytes.
        return spans.isEmpty() && !options.isEmpty() ? List.of(new Span(1, 1, 0, 0)) : spans;
    }

    private static int number(Matcher spec, int group, int absent) {
        return spec.group(group) == null ? absent : Integer.parseInt(spec.group(group));
    }

    private int of(Key text) {
        if (spans.isEmpty()) {
            return text.text().hashCode();
        }
        int hash = 0;
        for (Span span : spans) {
            long from = fieldStart(text, span.firstField) + span.firstByte - 1;
            if (from < text.length()) {
                hash = Hashed.polynomial(hash, text, (int) from, (int) Math.min(text.length(), end(text, span)));
            }
        }
        return hash;
    }

    private long end(Key text, Span span) {
        if (span.lastField == 0) {
            return text.length();
        }
        long start = fieldStart(text, span.lastField);
        return span.lastByte > 0 ? start + span.lastByte : fieldStart(text, span.lastField + 1) - separator.length;
    }

    /**
     * Returns the field's start as Hadoop computes it, or an offset far past the end if there is no such field. Hadoop
     * measures a field from one byte after the last separator's start, yet adds whole separators, so with "::" each
     * field drifts a byte further.
     */
    private long fieldStart(Key text, int field) {
        int searchFrom = 0;
        for (int passed = 1; passed < field; passed++) {
            int found = searchFrom;
            while (found + separator.length <= text.length()
                    && !text.slice(found, found + separator.length).equals(Key.of(separator))) {
                found++;
            }
            if (found + separator.length > text.length()) {
                return 2L * Integer.MAX_VALUE;
            }
            searchFrom = found + 1;
        }
        return searchFrom + Math.max(0, field - 1L) * (separator.length - 1);
    }
}
