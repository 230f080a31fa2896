package io.skewscope.cli.option;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Options for what the maps do to the records that they emit. */
public final class MapOptions {
    @Option(
            names = "--maps",
            paramLabel = "N",
            order = 35,
            converter = Converters.LargeNumber.class,
            description = "Map tasks. Default: one for each 128 MiB.")
    @Nullable
    Long count;

    @Option(names = "--combiner", order = 36, description = "Each map sends at most one record for a key.")
    boolean combiner;

    @Option(
            names = "--compression-ratio",
            paramLabel = "X",
            order = 37,
            converter = Converters.Factor.class,
            description = "Map output is compressed X to 1. Default: 1.")
    double compressionRatio = 1;
}
