package io.skewscope.job.jar.sample;

import io.skewscope.model.load.GroupCost;
import org.jspecify.annotations.Nullable;

/**
 * Fits what a group costs to a few trials. The form of the cost is chosen by the measured exponent, since a free
 * quadratic term would fit the noise of a linear reducer.
 */
public final class CostFit {
    /** A shorter trial is mostly noise, and shows no rate of its own. */
    private static final double LEAST_SECONDS = 0.002;

    /** A shorter trial shows no exponent that could change a verdict. */
    private static final double LEAST_SECONDS_TO_BE_STEEP = 0.02;

    /** A large group's records must cost this many times a small group's before that is taken as growth. */
    private static final double MILD_GROWTH = 1.25;

    private static final double MILDEST_EXPONENT = 1.15;

    private CostFit() {}

    /** Returns how the time grows from a smaller trial of one group to a larger one. */
    public static double exponent(Trial small, Trial large) {
        // A Streaming script works in another process, and so shows only in the time on the clock.
        boolean worksInItsThread = large.cpuSeconds() > 0.25 * large.seconds();
        double growth = worksInItsThread ? large.cpuSeconds() / small.cpuSeconds() : large.seconds() / small.seconds();
        double larger = large.records() / small.records();
        return larger < 2 || large.seconds() < LEAST_SECONDS_TO_BE_STEEP ? 1 : Math.log(growth) / Math.log(larger);
    }

    /** Fits two sizes of the hot group, and the other groups unless there are none. The trials' times are net. */
    public static GroupCost of(Trial small, Trial large, @Nullable Trial others) {
        double exponent = exponent(small, large);
        if (exponent >= GroupCost.STEEP) {
            return withGroupPart(steep(small, large, exponent), others);
        }
        double rate = large.seconds() / large.records();
        if (others == null) {
            return new GroupCost(0, rate, 0, 1, null);
        }
        double usualRate = others.seconds() / others.records();
        if (large.seconds() < LEAST_SECONDS && others.seconds() > large.seconds()) {
            return new GroupCost(0, usualRate, 0, 1, null);
        }
        double usualSize = others.groupSizes().stream()
                        .mapToDouble(size -> (double) size * size)
                        .sum()
                / others.records();
        if (rate > MILD_GROWTH * usualRate && others.seconds() >= LEAST_SECONDS && large.records() > 10 * usualSize) {
            // A record costs more in a large group, as under a sort or once the group outgrows the caches.
            double mild =
                    Math.min(MILDEST_EXPONENT, 1 + Math.log(rate / usualRate) / Math.log(large.records() / usualSize));
            return new GroupCost(0, 0, large.seconds() / Math.pow(large.records(), mild), mild, null);
        }
        return withGroupPart(new GroupCost(0, rate, 0, 1, null), others);
    }

    /** A linear part makes a quadratic cost look flatter than it is, so the power is the next whole one. */
    private static GroupCost steep(Trial small, Trial large, double exponent) {
        double power = Math.max(2, Math.ceil(exponent - 0.5));
        double growth = (large.seconds() / large.records() - small.seconds() / small.records())
                / (Math.pow(large.records(), power - 1) - Math.pow(small.records(), power - 1));
        double all = large.seconds() / Math.pow(large.records(), power);
        double kept = growth > 0 ? Math.min(growth, all) : all;
        return new GroupCost(0, (all - kept) * Math.pow(large.records(), power - 1), kept, power, null);
    }

    /** Adds, as a fixed part of each group, the time of the other groups that the cost does not explain. */
    private static GroupCost withGroupPart(GroupCost cost, @Nullable Trial others) {
        if (others == null) {
            return cost;
        }
        double unexplained = others.seconds()
                - others.groupSizes().stream()
                        .mapToDouble(size -> cost.seconds(size))
                        .sum();
        return new GroupCost(
                Math.max(0, unexplained) / others.groupSizes().size(),
                cost.recordSeconds(),
                cost.growthSeconds(),
                cost.exponent(),
                null);
    }
}
