package io.skewscope.engine.hadoop;

import io.skewscope.base.text.Labels;
import io.skewscope.engine.Engine;
import io.skewscope.engine.PartitionerKind;
import io.skewscope.engine.ShuffleSetup;
import io.skewscope.engine.ShuffleSpec;
import io.skewscope.engine.hadoop.order.Ranges;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** MapReduce's built-in partitioners. A new one needs its own file and a constant here. */
public enum HadoopPartitioner implements PartitionerKind {
    HASH("HashPartitioner"),
    REHASH("RehashPartitioner"),
    KEY_FIELD("KeyFieldBasedPartitioner"),
    BINARY("BinaryPartitioner"),
    TOTAL_ORDER(Ranges.TITLE);

    public static final Engine ENGINE = new Engine(
            "mapreduce",
            new Engine.Terms(
                    "reducer", "reduce phase", "job", "job.setNumReduceTasks(%d);", "-D mapreduce.job.reduces=%d"),
            List.of("", "\\N"),
            "hash",
            10,
            Engine.Costs.OF_MAPREDUCE,
            Set.of(Engine.Trait.RUNS_MAP_ONLY, Engine.Trait.EXACT_BYTES));

    private static final String PACKAGE = "org.apache.hadoop.mapreduce.lib.partition.";

    private final String simpleClassName;

    HadoopPartitioner(String simpleClassName) {
        this.simpleClassName = simpleClassName;
    }

    public static Optional<HadoopPartitioner> named(String name) {
        return Arrays.stream(values()).filter(known -> known.answersTo(name)).findFirst();
    }

    /** Accepts this partitioner's label, or its class name in either MapReduce API. */
    @Override
    public boolean answersTo(String name) {
        return PartitionerKind.super.answersTo(name)
                || name.replace(PACKAGE, "")
                        .replace("org.apache.hadoop.mapred.lib.", "")
                        .equals(simpleClassName);
    }

    @Override
    public String label() {
        return Labels.of(this);
    }

    @Override
    public Engine engine() {
        return ENGINE;
    }

    public String className() {
        return PACKAGE + simpleClassName;
    }

    @Override
    public ShuffleSpec resolve(ShuffleSetup setup) {
        return HadoopShuffles.resolve(this, setup);
    }
}
