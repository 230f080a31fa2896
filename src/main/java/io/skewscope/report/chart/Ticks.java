package io.skewscope.report.chart;

import java.util.Arrays;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Picks round tick values for an axis that starts at 0. */
final class Ticks {
    private static final int MOST = 5;
    private static final double[] CLOCK_STEPS = {1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600};

    private Ticks() {}

    static double[] wholeUpTo(double max) {
        return every(Math.max(1, roundStep(max / MOST)), max);
    }

    static double[] secondsUpTo(double max) {
        double least = max / MOST;
        return every(
                least < 1
                        ? roundStep(least)
                        : Arrays.stream(CLOCK_STEPS)
                                .filter(step -> step >= least)
                                .findFirst()
                                .orElse(3600 * roundStep(least / 3600)),
                max);
    }

    /** Rounds a step up to 1, 2 or 5 times a power of ten. */
    private static double roundStep(double least) {
        double power = Math.pow(10, Math.floor(Math.log10(Math.max(least, 1e-9))));
        return DoubleStream.of(1, 2, 5, 10)
                .map(factor -> factor * power)
                .filter(step -> step >= least)
                .findFirst()
                .orElse(10 * power);
    }

    private static double[] every(double step, double max) {
        return IntStream.rangeClosed(0, (int) (max / step + 1e-9))
                .mapToDouble(at -> at * step)
                .toArray();
    }
}
