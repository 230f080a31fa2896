package io.skewscope.cli.option;

import io.skewscope.engine.partition.Sampling;
import picocli.CommandLine.Option;

/** Options for how the total-order partitioner samples its split points. */
public final class SamplingOptions {
    @Option(
            names = "--sample-rate",
            paramLabel = "P",
            order = 44,
            converter = Converters.Chance.class,
            description = "The share of records that total-order samples. Default: 0.01.")
    double rate = Sampling.USUAL.frequency();

    @Option(
            names = "--sample-size",
            paramLabel = "N",
            order = 45,
            converter = Converters.ItemNumber.class,
            description = "The most that it samples. Default: 10000.")
    int size = Sampling.USUAL.maxSamples();

    Sampling sampling() {
        return new Sampling(rate, size);
    }
}
