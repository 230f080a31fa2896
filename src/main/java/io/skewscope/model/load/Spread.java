package io.skewscope.model.load;

import java.util.Arrays;
import java.util.Optional;

/** Describes how one metric is spread over the partitions. */
public final class Spread {
    /** The imbalance from which the verdict is "skewed". */
    public static final double SKEWED_FROM = 1.5;

    /** The chance of mistaking noise for skew is kept below this. */
    private static final double FALSE_ALARM = 0.05;

    private final double[] figures;
    private final double total;
    private final int heaviest;

    private Spread(double[] figures, double total) {
        this.figures = figures;
        this.total = total;
        int top = 0;
        for (int partition = 1; partition < figures.length; partition++) {
            top = figures[partition] > figures[top] ? partition : top;
        }
        heaviest = top;
    }

    /** Returns the spread of the values, or empty if they add up to zero. */
    public static Optional<Spread> of(double[] figures) {
        double total = Arrays.stream(figures).sum();
        return total > 0 ? Optional.of(new Spread(figures, total)) : Optional.empty();
    }

    public double at(int partition) {
        return figures[partition];
    }

    public int count() {
        return figures.length;
    }

    public double total() {
        return total;
    }

    public double mean() {
        return total / figures.length;
    }

    public int heaviest() {
        return heaviest;
    }

    /** Returns the partition's value as a multiple of the mean. */
    public double relative(int partition) {
        return figures[partition] * figures.length / total;
    }

    public double imbalance() {
        return relative(heaviest);
    }

    public boolean isHeavy(int partition) {
        return relative(partition) >= SKEWED_FROM;
    }

    /** The mean of all partitions but one. */
    public double meanWithout(int partition) {
        return (total - figures[partition]) / (figures.length - 1);
    }

    /**
     * Returns whether any of the partitions could reach a count by chance, if each expects a lower one. By Chernoff's
     * bound, a count with mean m reaches x with a chance below exp(x - m - x ln(x / m)).
     */
    public boolean mayReachByChance(double seen, double expected) {
        return count() * Math.exp(seen - expected - seen * Math.log(seen / expected)) > FALSE_ALARM;
    }
}
