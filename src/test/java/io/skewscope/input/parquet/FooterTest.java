package io.skewscope.input.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewscope.InFolder;
import io.skewscope.base.io.Sources;
import io.skewscope.engine.hadoop.key.WritableType;
import io.skewscope.input.Counted;
import io.skewscope.input.ParallelRead;
import io.skewscope.input.request.InputRequest;
import io.skewscope.input.request.Selection;
import io.skewscope.input.request.TextOptions;
import io.skewscope.input.row.Range;
import io.skewscope.key.RowKeys;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.commons.lang3.function.Failable;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.apache.parquet.schema.Type;
import org.junit.jupiter.api.Test;

class FooterTest extends InFolder {
    private static final InputRequest KEY = new InputRequest(
            List.of(), new Selection(List.of("k"), null, false, null, null, null, null), TextOptions.DEFAULT);

    @Test
    void givesEachColumnTheLibrarysType() throws IOException {
        Path file = written("""
                optional group list (LIST) { repeated group list { optional group element { optional int32 x; } } }
                required binary k (STRING); optional binary raw; optional binary choice (ENUM); repeated int32 many;
                optional int32 a (INTEGER(32,true)); optional int32 b (INTEGER(32,false)); optional int32 c (INTEGER(8,true));
                optional int64 d (INTEGER(64,true)); optional int64 e; optional int96 f; optional int32 day (DATE);
                optional int64 g (TIMESTAMP(NANOS,false)); optional int64 h (TIMESTAMP(MILLIS,false));
                optional fixed_len_byte_array(7) i; optional fixed_len_byte_array(16) j (UUID);
                optional fixed_len_byte_array(9) l (DECIMAL(20,3)); optional float m; optional double n; optional boolean o;
                """);
        Footer footer = new Footer("file", new LocalInputFile(file));
        try (ParquetFileReader library = ParquetFileReader.open(new LocalInputFile(file))) {
            List<Type> expected = library.getFileMetaData().getSchema().getFields();
            assertThat(footer.fields().stream().map(footer::type)).containsExactlyElementsOf(expected);
            assertThat(footer.createdBy()).isEqualTo(library.getFileMetaData().getCreatedBy());
        }
        assertThat(footer.note("made")).isEqualTo("here");
        assertThat(footer.note("absent")).isNull();
    }

    @Test
    void aDamagedOrCutFooterGivesAnErrorOrTheRightKeysOrWhatTheLibraryReads() throws IOException {
        Path file = written("optional int32 a; required binary k (STRING);");
        byte[] whole = Files.readAllBytes(file);
        List<String> unharmed = read(file);
        int footerBytes =
                8 + ByteBuffer.wrap(whole).order(ByteOrder.LITTLE_ENDIAN).getInt(whole.length - 8);
        Random random = new Random(1);
        int errors = 0;
        for (int round = 0; round < 1500; round++) {
            byte[] bytes = Arrays.copyOf(whole, whole.length - (round % 20 == 0 ? random.nextInt(whole.length) : 0));
            bytes[Math.max(0, bytes.length - 1 - random.nextInt(footerBytes))] = (byte) random.nextInt();
            Files.write(file, bytes);
            List<String> ours = read(file);
            if (Counted.failed(ours)) {
                assertThat(ours.get(0)).startsWith("error file");
                errors++;
            } else if (!ours.subList(1, ours.size()).equals(unharmed.subList(1, unharmed.size()))) {
                assertThat(ours)
                        .as("round %s", round)
                        .isEqualTo(count(index -> Failable.get(() -> new LibraryTable(file, KEY))));
            }
        }
        assertThat(errors).isBetween(300, 1300);
    }

    private List<String> read(Path file) {
        return count(index -> Failable.get(() -> ParquetTable.open(
                Sources.localFile(file, "file"), ParquetFiles.at(file.toUri(), Map.of()), KEY, Range.ALL)));
    }

    private List<String> count(ParallelRead.Opener table) {
        return Counted.of(table, KEY, new RowKeys(List.of(WritableType.TEXT), List.of()), true, folder);
    }

    private Path written(String fields) throws IOException {
        MessageType schema = MessageTypeParser.parseMessageType("message m {" + fields + "}");
        Path file = folder.resolve("keys.parquet");
        try (var writer = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withType(schema)
                .withExtraMetaData(Map.of("made", "here"))
                .withRowGroupRowCountLimit(40)
                .build()) {
            for (int row = 0; row < 70; row++) {
                writer.write(new SimpleGroup(schema).append("k", "key " + row % 7));
            }
        }
        return file;
    }
}
