package io.skewscope.cli.option;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option for a stage's number of reducers. */
public final class ReducersOption {
    @Option(
            names = {"-r", "--reducers"},
            paramLabel = "N",
            order = 2,
            converter = Converters.ReducerNumber.class,
            description = "The number of reducers or partitions. Default: the job's own, or else 10 (200 for Spark).")
    @Nullable
    public Integer count;
}
