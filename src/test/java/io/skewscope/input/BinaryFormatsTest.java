package io.skewscope.input;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.InFolder;
import io.skewscope.RealJob;
import io.skewscope.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.util.ReflectionUtils;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** SequenceFiles and Parquet, as their own writers write them. */
class BinaryFormatsTest extends InFolder {
    private static final MessageType SCHEMA = MessageTypeParser.parseMessageType(
            "message m { optional binary city (STRING); required int64 id; required int32 day (DATE); required"
                    + " int32 price (DECIMAL(9,2)); }");

    @Test
    void aSequenceFileHasTheRealJobsCounters() throws IOException {
        new RealJob("skewed")
                .assertSameCounters(Run.report("analyze", Run.TRUTH.resolve("spark/orders.seq"), "-r", 6, "--maps", 4));
    }

    @ParameterizedTest
    @CsvSource({"NONE, Default", "RECORD, Default", "BLOCK, Gzip", "BLOCK, BZip2", "BLOCK, Snappy", "BLOCK, Lz4"})
    void aSequenceFileGivesItsKeyTypeAndSizes(SequenceFile.CompressionType type, String codec) throws Exception {
        Configuration configuration = new Configuration();
        Path file = folder.resolve("ids.seq");
        try (SequenceFile.Writer writer = SequenceFile.createWriter(
                configuration,
                SequenceFile.Writer.file(new org.apache.hadoop.fs.Path(file.toUri())),
                SequenceFile.Writer.keyClass(LongWritable.class),
                SequenceFile.Writer.valueClass(IntWritable.class),
                SequenceFile.Writer.compression(
                        type,
                        ReflectionUtils.newInstance(
                                Class.forName("org.apache.hadoop.io.compress." + codec + "Codec")
                                        .asSubclass(CompressionCodec.class),
                                configuration)))) {
            for (int id = 0; id < 20_000; id++) {
                writer.append(new LongWritable(2L * id), new IntWritable(1));
            }
        }
        JsonNode report = Run.report("analyze", file, "-r", 2);
        assertThat(Run.longs(report.get("partitions"), "bytes")).containsExactly(20_000L * (1 + 1 + 8 + 4) + 6, 6L);
        byte[] whole = Files.readAllBytes(file);
        assertThat(Run.refusal("analyze", write("cut.seq", Arrays.copyOf(whole, whole.length - 5)), "-r", 2))
                .contains("cut.seq");
    }

    private Path parquet(String name, CompressionCodecName codec) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withType(SCHEMA)
                .withCompressionCodec(codec)
                .withRowGroupRowCountLimit(400)
                .build()) {
            for (int row = 0; row < 1000; row++) {
                Group group = new SimpleGroup(SCHEMA)
                        .append("id", (long) row)
                        .append("day", 19_844)
                        .append("price", 1);
                writer.write(row % 4 == 0 ? group : group.append("city", row % 4 == 1 ? "" : "Lima"));
            }
        }
        return file;
    }

    @ParameterizedTest
    @EnumSource(names = {"UNCOMPRESSED", "SNAPPY", "GZIP", "ZSTD", "LZ4_RAW"})
    void parquetHasRealNulls(CompressionCodecName codec) throws IOException {
        Path file = parquet("a.parquet", codec);
        assertThat(Run.hotKeys(Run.report("analyze", file, "-k", "CITY", "-r", 2)))
                .isEqualTo(Map.of("", 500L, "Lima", 500L));
        assertThat(Run.hotKeys(Run.report("analyze", file, "-k", "city", "-r", 2, "--partitioner", "spark-sql")))
                .isEqualTo(Map.of("NULL", 250L, "", 250L, "Lima", 500L));
    }

    @Test
    void sqlEnginesTakeTheirTypesFromParquetAndGuessNone() throws IOException {
        Path file = parquet("a.parquet", CompressionCodecName.SNAPPY);
        assertThat(Run.report("analyze", file, "-k", "city", "-k", "id", "-r", 2, "--partitioner", "spark-sql")
                        .at("/assumptions/keyType")
                        .asText())
                .isEqualTo("text,long");
        assertThat(Run.hotKeys(Run.report("analyze", file, "-k", "day", "-r", 2)))
                .containsOnlyKeys("2024-05-01");
        assertThat(Run.report("analyze", file, "-k", "day", "-r", 2, "--partitioner", "spark-sql")
                        .at("/assumptions/keyType")
                        .asText())
                .isEqualTo("date");
        assertThat(Run.refusal("analyze", file, "-k", "day", "-r", 2, "--partitioner", "hive-v2"))
                .contains("date", "none is guessed");
        assertThat(Run.report("analyze", file, "-k", "price", "-r", 2, "--partitioner", "spark-sql")
                        .at("/assumptions/keyType")
                        .asText())
                .startsWith("decimal(");
    }

    @Test
    void aKeyMayBeAFolder() throws IOException {
        parquet("t/region=a%2F%E7%A0%94+/part-0.parquet", CompressionCodecName.SNAPPY);
        parquet("t/region=__HIVE_DEFAULT_PARTITION__/part-0.parquet", CompressionCodecName.SNAPPY);
        assertThat(Run.hotKeys(Run.report(
                        "analyze", folder.resolve("t"), "-k", "region", "-r", 2, "--partitioner", "hive-v2")))
                .isEqualTo(Map.of("a/研+", 1000L, "NULL", 1000L));
    }

    @Test
    void aCutParquetFileIsRefused() throws IOException {
        byte[] whole = Files.readAllBytes(parquet("a.parquet", CompressionCodecName.SNAPPY));
        assertThat(Run.refusal(
                        "analyze", write("cut.parquet", Arrays.copyOf(whole, whole.length / 2)), "-k", "id", "-r", 2))
                .contains("cut.parquet", "cut, damaged");
    }
}
