package io.skewscope.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The job's reducer count. */
final class ReducersOption {
    @Option(
            names = {"-r", "--reducers"},
            paramLabel = "N",
            order = 2,
            converter = Converters.ReducerNumber.class,
            description = "The job's number of reducers or partitions.")
    @Nullable
    Integer count;
}
