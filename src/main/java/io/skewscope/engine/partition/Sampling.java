package io.skewscope.engine.partition;

/** The two parameters of Hadoop's {@code InputSampler.RandomSampler}. */
public record Sampling(double frequency, int maxSamples) {
    public static final Sampling USUAL = new Sampling(0.01, 10_000);
}
