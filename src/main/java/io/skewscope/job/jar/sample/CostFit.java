package io.skewscope.job.jar.sample;

import io.skewscope.model.load.GroupCost;
import org.jspecify.annotations.Nullable;

/**
 * Fits what a group costs to a few trials. The form of the cost is chosen by the measured exponent, since a free
 * quadratic term would fit the noise of a linear reducer.
 */
public final class CostFit {
    /** From this exponent on, a longer trial must settle whether the cost is steep. */
    public static final double SUSPECT_EXPONENT = 1.3;

    /** A shorter trial is mostly noise, and shows no rate of its own. */
    private static final double LEAST_SECONDS = 0.002;

    /** A shorter trial shows no exponent that could change a verdict. */
    private static final double LEAST_SECONDS_TO_BE_STEEP = 0.02;

    /** The most that a sort, the collector and the caches are taken to add to a linear cost. */
    private static final double MILDEST_EXPONENT = 1.3;

    private CostFit() {}

    /** Returns how the time grows from a smaller trial of one group to a larger one. */
    public static double exponent(Trial small, Trial large) {
        // A Streaming script works in another process, and so shows only in the time on the clock.
        boolean worksInItsThread = large.cpuSeconds() > 0.25 * large.seconds();
        double growth = worksInItsThread ? large.cpuSeconds() / small.cpuSeconds() : large.seconds() / small.seconds();
        double larger = large.records() / small.records();
        return larger < 1.9 || large.seconds() < LEAST_SECONDS_TO_BE_STEEP ? 1 : Math.log(growth) / Math.log(larger);
    }

    /**
     * Returns whether a cost is steep even if all of the small trial's time went on its records. That time includes the
     * task's own start, so an error in measuring the start can't make a linear reducer pass.
     */
    public static boolean isSurelySteep(Trial smallWithItsStart, Trial large) {
        return exponent(smallWithItsStart, large) >= GroupCost.STEEP;
    }

    /**
     * Fits a cost that is not steep. The trials' times are without a task's own start.
     *
     * @param small a trial of the hot group, like {@code large}
     * @param others a trial of other groups, or null if there are none
     * @param heldBytes what the reducer holds for each record of a group
     */
    public static GroupCost linear(Trial small, Trial large, @Nullable Trial others, double heldBytes) {
        if (others != null && large.seconds() < LEAST_SECONDS && others.seconds() > large.seconds()) {
            return new GroupCost(0, others.seconds() / others.records(), 0, 1, null);
        }
        double rate = large.seconds() / large.records();
        double usualRate = others == null ? rate : others.seconds() / others.records();
        if (others != null && heldBytes > 0 && rate > usualRate) {
            // A record costs more in a large group that is held: it may be sorted, and it outgrows the caches.
            double usualSize = others.groupSizes().stream()
                            .mapToDouble(size -> (double) size * size)
                            .sum()
                    / others.records();
            double overall = 1 + Math.log(rate / usualRate) / Math.log(Math.max(10, large.records() / usualSize));
            double mild = Math.min(MILDEST_EXPONENT, Math.max(overall, (overall + exponent(small, large)) / 2));
            return withGroupPart(
                    new GroupCost(0, 0, large.seconds() / Math.pow(large.records(), mild), mild, null), others);
        }
        return withGroupPart(new GroupCost(0, rate, 0, 1, null), others);
    }

    /**
     * Fits a steep cost. A linear part makes a quadratic cost look flatter than it is, so the power is at least 2. Half of what is
     * measured above a whole power is kept, since that is partly the caches and partly noise.
     */
    public static GroupCost steep(Trial small, Trial large, @Nullable Trial others) {
        double exponent = exponent(small, large);
        double whole = Math.max(2, Math.ceil(exponent - 0.6));
        double power = whole + Math.max(0, exponent - whole) / 2;
        double growth = (large.seconds() / large.records() - small.seconds() / small.records())
                / (Math.pow(large.records(), power - 1) - Math.pow(small.records(), power - 1));
        double all = large.seconds() / Math.pow(large.records(), power);
        double kept = growth > 0 ? Math.min(growth, all) : all;
        return withGroupPart(
                new GroupCost(0, (all - kept) * Math.pow(large.records(), power - 1), kept, power, null), others);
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
