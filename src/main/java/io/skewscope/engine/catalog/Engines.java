package io.skewscope.engine.catalog;

import io.skewscope.base.text.Labels;
import io.skewscope.engine.Engine;
import io.skewscope.engine.PartitionerKind;
import io.skewscope.engine.hadoop.HadoopPartitioner;
import io.skewscope.engine.hadoop.key.WritableType;
import io.skewscope.engine.hive.HivePartitioner;
import io.skewscope.engine.spark.SparkPartitioner;
import io.skewscope.engine.sql.SqlType;
import io.skewscope.key.KeyType;
import io.skewscope.key.TypeName;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Every engine's built-in partitioners and key types, by the names that users give them. */
public final class Engines {
    /** The engine of a job or a dump that names none. */
    public static final Engine USUAL = HadoopPartitioner.ENGINE;

    private Engines() {}

    public static List<PartitionerKind> partitioners() {
        List<PartitionerKind> all = new ArrayList<>(List.of(HadoopPartitioner.values()));
        all.addAll(List.of(SparkPartitioner.values()));
        all.addAll(List.of(HivePartitioner.values()));
        return all;
    }

    public static List<String> partitionerLabels() {
        return partitioners().stream().map(PartitionerKind::label).toList();
    }

    public static Optional<PartitionerKind> partitioner(String name) {
        for (PartitionerKind kind : partitioners()) {
            if (kind.answersTo(name)) {
                return Optional.of(kind);
            }
        }
        return Optional.empty();
    }

    /** Returns the engine with this label, for the readers of one engine's dumps. */
    public static Engine labelled(String label) {
        return partitioners().stream()
                .map(PartitionerKind::engine)
                .filter(engine -> engine.label().equals(label))
                .findFirst()
                .orElseThrow();
    }

    /** Looks up a key type in all engines, for use before an engine is chosen. */
    public static Optional<KeyType> keyType(TypeName name) {
        return WritableType.named(name).map(KeyType.class::cast).or(() -> SqlType.named(name, ZoneOffset.UTC));
    }

    public static List<String> keyTypeLabels() {
        return Stream.concat(
                        Labels.all(WritableType.class).stream(),
                        Stream.of(
                                "date",
                                "timestamp",
                                "timestamp_ntz",
                                "decimal(P,S)",
                                "boolean",
                                "byte",
                                "short",
                                "varchar(N)",
                                "binary"))
                .toList();
    }
}
