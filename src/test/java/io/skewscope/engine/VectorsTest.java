package io.skewscope.engine;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.Run;
import io.skewscope.base.io.Sources;
import io.skewscope.engine.catalog.Engines;
import io.skewscope.engine.hadoop.HadoopHash;
import io.skewscope.engine.hadoop.HadoopPartitioner;
import io.skewscope.engine.hadoop.key.WritableType;
import io.skewscope.engine.hadoop.key.Writables;
import io.skewscope.engine.partition.Partitioner;
import io.skewscope.engine.partition.Sampling;
import io.skewscope.key.Cells;
import io.skewscope.key.Key;
import io.skewscope.key.KeySchema;
import io.skewscope.key.TypeName;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.lib.partition.KeyFieldBasedPartitioner;
import org.apache.hadoop.mapreduce.lib.partition.RehashPartitioner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Every built-in against the answers of the real engines, and against Hadoop's own classes. */
class VectorsTest {
    private static final Path VECTORS = Run.TRUTH.resolve("partitioners");

    private static ShuffleSpec spec(
            PartitionerKind builtIn, List<TypeName> types, Map<String, String> properties, String file) {
        PartitionRequest request = new PartitionRequest(
                null, new KeyRequest(types, null, "\t", List.of(), null), List.of(), file, Sampling.USUAL, List.of());
        return builtIn.resolve(new ShuffleSetup(
                request,
                KeySchema.ofText(Collections.nCopies(types.size(), "k")),
                new JobProperties(Map.of(), properties),
                new Sources(InputStream.nullInputStream(), Map.of(), Path.of("")),
                null,
                null));
    }

    static Stream<String> files() throws IOException {
        try (Stream<Path> files = Files.list(VECTORS)) {
            return files
                    .map(file -> file.getFileName().toString())
                    .filter(name -> name.endsWith(".jsonl"))
                    .map(name -> name.replace(".jsonl", ""))
                    .sorted()
                    .toList()
                    .stream();
        }
    }

    @ParameterizedTest
    @MethodSource("files")
    void partitionsAsTheEngineDid(String name) throws IOException {
        List<String> parts =
                List.of(name.replace("hive-uniform-nullsfirst", "hive3-tez").split("-", -1));
        PartitionerKind builtIn = Engines.partitioner(
                        name.startsWith("hadoop")
                                ? parts.get(1).replace("keyf", "key-f").replace("totalo", "total-o")
                                : parts.get(0) + "-" + parts.get(1).replace("uniform", "tez"))
                .orElseThrow();
        List<TypeName> types = (parts.size() == 2
                        ? Stream.of("text")
                        : parts.stream().skip(2).limit(builtIn == HadoopPartitioner.TOTAL_ORDER ? 1 : 2))
                .map(type -> TypeName.parse(type.replace("javas", "java-s")))
                .toList();
        String file = builtIn == HadoopPartitioner.TOTAL_ORDER
                ? VECTORS.resolve(name + ".lst").toString()
                : null;
        Map<Map<String, String>, ShuffleSpec> schemes = new HashMap<>();
        List<JsonNode> vectors = Run.MAPPER
                .readerFor(JsonNode.class)
                .<JsonNode>readValues(VECTORS.resolve(name + ".jsonl").toFile())
                .readAll();
        assertThat(vectors).hasSizeGreaterThan(20);
        for (JsonNode vector : vectors) {
            Map<String, String> properties = new HashMap<>();
            Map.of(
                            "options",
                            JobProperties.KEY_FIELD_OPTIONS,
                            "separator",
                            JobProperties.KEY_FIELD_SEPARATOR,
                            "left",
                            JobProperties.LEFT_OFFSET,
                            "right",
                            JobProperties.RIGHT_OFFSET)
                    .forEach((field, property) -> properties.putAll(
                            vector.has(field)
                                    ? Map.of(property, vector.get(field).asText())
                                    : Map.of()));
            ShuffleSpec spec = schemes.computeIfAbsent(properties, any -> spec(builtIn, types, properties, file));
            JsonNode cells = vector.get("key");
            Key key = spec.format()
                    .fromRawBytes(Cells.pack((cells.isArray() ? cells.valueStream() : Stream.of(cells))
                            .map(cell -> cell.isNull() ? null : Key.of(cell.asText()))
                            .toList()));
            if (name.contains("nullsfirst") && Cells.unpack(key).stream().allMatch(Objects::isNull)) {
                // These are Hive 4's answers, and Hive 3 has another hash for such a key.
                continue;
            }
            if (vector.has("error")) {
                assertThatThrownBy(() -> spec.partitioners().forCount(2).partition(key))
                        .as("%s", vector)
                        .hasMessageContaining(vector.get("error").asText());
            } else {
                vector.get("partitions")
                        .forEachEntry((count, partition) -> assertThat(spec.partitioners()
                                        .forCount(Integer.parseInt(count))
                                        .partition(key))
                                .as("%s of %s", vector, count)
                                .isEqualTo(partition.asInt()));
            }
        }
    }

    @ParameterizedTest
    @EnumSource(WritableType.class)
    void rehashesAsHadoopDoes(WritableType type) {
        new SplittableRandom(1)
                .ints(500)
                .mapToObj(number -> type.parse(Key.of(Integer.toString(number))))
                .forEach(key -> assertThat(
                                HadoopHash.rehashed(type).forCount(1009).partition(key))
                        .isEqualTo(new RehashPartitioner<>().getPartition(Writables.create(type, key), null, 1009)));
    }

    @Test
    void takesKeyFieldsAsHadoopDoes() {
        SplittableRandom random = new SplittableRandom(3);
        for (int round = 0; round < 1500; round++) {
            Supplier<String> position = () -> random.nextInt(1, 5)
                    + (random.nextBoolean() ? "" : "." + random.nextInt(1, 5))
                    + (random.nextInt(5) == 0 ? "n" : "");
            String options = random.nextInt(12) == 0
                    ? "-n"
                    : Stream.generate(() -> "-k" + (random.nextInt(4) == 0 ? " " : "") + position.get()
                                    + (random.nextBoolean() ? "" : "," + position.get()))
                            .limit(random.nextInt(3))
                            .collect(joining(" "));
            Map<String, String> properties = Map.of(
                    JobProperties.KEY_FIELD_OPTIONS,
                    options,
                    JobProperties.KEY_FIELD_SEPARATOR,
                    List.of(".", "::", "é").get(random.nextInt(3)));
            Configuration configuration = new Configuration(false);
            properties.forEach(configuration::set);
            KeyFieldBasedPartitioner<Object, Object> hadoop = new KeyFieldBasedPartitioner<>();
            hadoop.setConf(configuration);
            WritableType type = round % 10 == 0 ? WritableType.BYTES : WritableType.TEXT;
            Partitioner ours = spec(HadoopPartitioner.KEY_FIELD, List.of(type.typeName()), properties, null)
                    .partitioners()
                    .forCount(1009);
            for (int tried = 0; tried < 20; tried++) {
                Key key = Key.of(random.ints(random.nextInt(12), 0, 6)
                        .mapToObj(List.of("a", "bc", ".", ":", "::", "é")::get)
                        .collect(joining()));
                assertThat(ours.partition(key))
                        .as("%s with %s", key, properties)
                        .isEqualTo(hadoop.getPartition(Writables.create(type, key), null, 1009));
            }
        }
    }

    /** The hashes are those of {@code HashCodeUtil.calculateBytesHashCode} in hive-common 3.1.3. */
    @ParameterizedTest
    @CsvSource({"1,-380735811", "2,-761340550", "5,-1838993261"})
    void hive3HashesANullKeyWithMurmur2(int columns, int hash) {
        ShuffleSpec spec = spec(
                Engines.partitioner("hive3-tez").orElseThrow(),
                Collections.nCopies(columns, TypeName.parse("string")),
                Map.of(),
                null);
        Key key = spec.format().fromRawBytes(Cells.pack(Collections.nCopies(columns, null)));
        assertThat(spec.partitioners().forCount(1009).partition(key)).isEqualTo((hash & Integer.MAX_VALUE) % 1009);
    }
}
