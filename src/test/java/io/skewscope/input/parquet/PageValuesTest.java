package io.skewscope.input.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewscope.InFolder;
import io.skewscope.base.io.Sources;
import io.skewscope.engine.hadoop.key.WritableKeys;
import io.skewscope.engine.hadoop.key.WritableType;
import io.skewscope.input.Counted;
import io.skewscope.input.request.InputRequest;
import io.skewscope.input.request.Selection;
import io.skewscope.input.request.TextOptions;
import io.skewscope.input.row.Range;
import io.skewscope.key.KeyFormat;
import io.skewscope.key.RowKeys;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.apache.commons.lang3.function.Failable;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The same file goes through the library alone, and through our footer, pages and batches. */
class PageValuesTest extends InFolder {
    private static final List<String> TYPES = List.of(
            "binary k (STRING)",
            "binary k (STRING)",
            "binary k",
            "int32 k",
            "int64 k",
            "int32 k (DATE)",
            "double k",
            "float k",
            "int64 k (DECIMAL(12,2))",
            "boolean k");
    private static final List<CompressionCodecName> CODECS = List.of(
            CompressionCodecName.UNCOMPRESSED,
            CompressionCodecName.SNAPPY,
            CompressionCodecName.GZIP,
            CompressionCodecName.ZSTD,
            CompressionCodecName.LZ4_RAW);
    private static final List<List<String>> KEYS =
            List.of(List.of("k"), List.of("k"), List.of("k", "n"), List.of("n", "k", "k"));
    private static final List<String> ODD_TEXTS = List.of("", " ", "\\N", "研é", "007", "\0");

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void agreesWithTheLibraryOnResultsErrorsAndRows(long seed) throws IOException {
        Random random = new Random(seed);
        int errors = 0;
        for (int round = 0; round < 60; round++) {
            Path file = written(random, CODECS.get(random.nextInt(CODECS.size())));
            Set<TextOptions.Flag> flags = round % 2 == 0 ? Set.of(TextOptions.Flag.SKIP_BAD_ROWS) : Set.of();
            InputRequest request = request(
                    new Selection(
                            KEYS.get(random.nextInt(KEYS.size())),
                            null,
                            false,
                            round % 7 == 3 ? "v" : null,
                            round % 4 == 0 ? Integer.valueOf(20) : null,
                            round % 6 == 1 ? "n" : null,
                            null),
                    flags);
            WritableType type = round % 5 < 2 ? WritableType.LONG : WritableType.TEXT;
            List<String> reference = read(file, request, type, false);
            assertThat(read(file, request, type, true)).as("round %s", round).isEqualTo(reference);
            errors += Counted.failed(reference) ? 1 : 0;
        }
        assertThat(errors).isBetween(1, 30);
    }

    /** Most pages have no checksums, so some damage only changes their values. The two differ only in that the library reads on past a run of no values, and refuses damage to repetition levels, which a flat column does not use. */
    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void damageIsReadAsTheLibraryReadsIt(long seed) throws IOException {
        Random random = new Random(seed);
        InputRequest request = request(new Selection(List.of("k"), null, false, null, null, null, null), Set.of());
        int disagreements = 0;
        int errors = 0;
        for (int round = 0; round < 15; round++) {
            Path file = written(random, CompressionCodecName.UNCOMPRESSED);
            byte[] whole = Files.readAllBytes(file);
            List<String> unharmed = read(file, request, WritableType.TEXT, false);
            int footer = whole.length
                    - 8
                    - ByteBuffer.wrap(whole).order(ByteOrder.LITTLE_ENDIAN).getInt(whole.length - 8);
            for (int harm = 0; harm < 20; harm++) {
                byte[] bytes = whole.clone();
                bytes[random.nextInt(4, footer)] = (byte) (harm % 4 == 0 ? 0 : random.nextInt());
                Files.write(file, bytes);
                List<String> reference = read(file, request, WritableType.TEXT, false);
                List<String> fast = read(file, request, WritableType.TEXT, true);
                if (Counted.failed(reference) ? !Counted.failed(fast) : !fast.equals(reference)) {
                    assertThat(Counted.failed(fast) || fast.equals(unharmed))
                            .as("%s where the library has %s", fast, reference)
                            .isTrue();
                    disagreements++;
                }
                errors += Counted.failed(reference) ? 1 : 0;
            }
        }
        assertThat(errors).isBetween(20, 250);
        assertThat(disagreements).isLessThan(errors / 5);
    }

    private static InputRequest request(Selection selection, Set<TextOptions.Flag> flags) {
        return new InputRequest(List.of(), selection, new TextOptions(null, null, null, "UTF-8", flags));
    }

    private List<String> read(Path file, InputRequest request, WritableType type, boolean fast) {
        // Hadoop's numbers can't be null, and SQL's can.
        List<WritableType> types =
                Collections.nCopies(request.selection().keys().size(), type);
        KeyFormat format = request.selection().valueSize() == null
                ? new WritableKeys(types, "\t", List.of())
                : new RowKeys(types, List.of());
        return Counted.of(
                index -> Failable.get(() -> fast
                        ? ParquetTable.open(
                                Sources.localFile(file, "file"), new LocalInputFile(file), request, Range.ALL)
                        : new LibraryTable(file, request)),
                request,
                format,
                fast,
                folder);
    }

    /** With a small dictionary, a chunk starts with ids and goes on with plain values. */
    private Path written(Random random, CompressionCodecName codec) throws IOException {
        String type = TYPES.get(random.nextInt(TYPES.size()));
        int nullsInTen = List.of(-1, 0, 3, 10).get(random.nextInt(4));
        MessageType schema = MessageTypeParser.parseMessageType("message m { optional group g { optional int32 k; } "
                + (nullsInTen < 0 ? "required " : "optional ") + type + "; optional binary v; required int32 n; }");
        Path file = folder.resolve("keys.parquet");
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withWriteMode(ParquetFileWriter.Mode.OVERWRITE)
                .withType(schema)
                .withWriterVersion(random.nextInt(3) == 0 ? WriterVersion.PARQUET_2_0 : WriterVersion.PARQUET_1_0)
                .withCompressionCodec(codec)
                .withDictionaryEncoding(random.nextInt(5) > 0)
                .withDictionaryPageSize(random.nextBoolean() ? 200 : 1 << 20)
                .withPageRowCountLimit(random.nextBoolean() ? 100 : 600)
                .withRowGroupRowCountLimit(700)
                .withByteStreamSplitEncoding(random.nextBoolean())
                .withPageWriteChecksumEnabled(random.nextInt(4) == 0)
                .build()) {
            int pool = 1 << random.nextInt(8);
            for (int row = 0, rows = random.nextInt(1, 1000), number = 0; row < rows; row++) {
                number = row % 64 > 40 ? number : random.nextInt(pool + row / 10);
                Group group = row % 50 == 0 ? new SimpleGroup(schema).append("v", "v" + row) : new SimpleGroup(schema);
                group.append("n", number % 5);
                writer.write(random.nextInt(10) < nullsInTen ? group : with(group, type, number));
            }
        }
        return file;
    }

    private static Group with(Group row, String type, int number) {
        return switch (type.substring(0, type.indexOf(' '))) {
            case "int32" -> row.append("k", number);
            case "int64" ->
                row.append("k", number == 5 ? Long.MIN_VALUE : number == 6 ? Long.MAX_VALUE : (number - 9) * 1001L);
            case "float" -> row.append("k", number / 3f);
            case "double" -> row.append("k", number / 4.0);
            case "boolean" -> row.append("k", number % 2 == 0);
            default ->
                number == 17
                        ? row.append("k", Binary.fromConstantByteArray(new byte[] {'Z', (byte) 0xfc}))
                        : row.append(
                                "k",
                                number % 11 == 10
                                        ? ODD_TEXTS.get(number % ODD_TEXTS.size())
                                        : "1".repeat(number == 40 ? 17_000 : number % 23) + number);
        };
    }
}
