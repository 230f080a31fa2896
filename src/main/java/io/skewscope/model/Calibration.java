package io.skewscope.model;

import static java.util.Objects.requireNonNull;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.text.Figures;
import io.skewscope.base.text.Labels;
import io.skewscope.model.load.LazyLists;
import io.skewscope.model.time.Attempt;
import io.skewscope.model.time.CostModel;
import io.skewscope.model.time.Rate;
import io.skewscope.model.time.TimeBasis;
import io.skewscope.model.time.TimeRange;
import io.skewscope.model.time.Timing;
import java.util.Arrays;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A rate and a task overhead, fitted on a real run.
 *
 * <p>The rate comes from the slope of time after the sort against load, since the time before the sort is mostly
 * start-up and waiting. The overhead is the mean task time that the rate does not explain, leaving out stragglers. A
 * reducer that started before the last map ended, as any run's first wave does, hid part of its start-up in the wait.
 *
 * @param fit R squared of the line, or null where the user gave the rate
 * @param overheadIsLowerBound whether every reducer hid its start-up
 * @param slots the most reducers that were seen at once
 */
public record Calibration(
        Rate rate,
        double overheadSeconds,
        int slots,
        int reducers,
        @Nullable Double fit,
        boolean overheadIsLowerBound,
        boolean hadRetries,
        int runs,
        TimeRange.Margins margins) {
    /**
     * The factor by which the overhead may be off. Start-up grows with the number of tasks that start at once on a
     * machine, and one run shows only one such number.
     */
    private static final double OVERHEAD_MARGIN = 1.6;

    private static final double HIDDEN_OVERHEAD_MARGIN = 2;
    private static final double WORK_MARGIN = 1.3;
    private static final int LEAST_REDUCERS = 3;
    /** Loads must span this share of their mean, or noise sets the slope. */
    private static final double LEAST_SPAN = 0.3;

    private static final double LEAST_FIT = 0.7;

    /** Fits a rate and an overhead to a run. The name identifies the dump in an error. */
    public static Calibration of(ReducePhase phase, String name) {
        List<Attempt> runs = runs(phase, LEAST_REDUCERS, name);
        double[] loads = loads(phase);
        double[] seconds = reduceSeconds(runs).orElseGet(() -> seconds(runs));
        DoubleSummaryStatistics range = Arrays.stream(loads).summaryStatistics();
        if (range.getMax() - range.getMin() <= LEAST_SPAN * range.getAverage()) {
            throw refusal(name, "its reducers' loads barely differ, so their times can't show a rate");
        }
        double slope = covariance(loads, seconds) / covariance(loads, loads);
        double fit = slope * covariance(loads, seconds) / covariance(seconds, seconds);
        if (!(slope > 0 && fit >= LEAST_FIT)) {
            throw refusal(
                    name,
                    "its reducers' times don't follow their loads"
                            + (slope > 0 ? " (R² " + Figures.decimal(fit, 2) + ")" : ""));
        }
        return withOverhead(phase, new Rate(phase.unit(), 1 / slope), fit, runs);
    }

    public static boolean canFit(ReducePhase phase) {
        try {
            of(phase, "");
            return true;
        } catch (UserException refused) {
            return false;
        }
    }

    /** Fits only the overhead and slots, at a rate that the user gave. */
    public static Calibration atRate(ReducePhase phase, Rate rate, String name) {
        return withOverhead(phase, rate, null, runs(phase, 1, name));
    }

    /**
     * Fits what a cluster adds to a timed reducer: the overhead, the slots and, as the rate, its shuffle. These come
     * from the tasks' times before their sort ended, or else from what {@code timed} does not explain.
     */
    public static Calibration besideTiming(ReducePhase phase, Rate timed, String name) {
        List<Attempt> runs = runs(phase, 1, name);
        double[] loads = loads(phase);
        double[] reducing = reduceSeconds(runs)
                .orElseGet(() -> Arrays.stream(loads)
                        .map(load -> load / timed.perSecond())
                        .toArray());
        List<Attempt> untilSorted = IntStream.range(0, runs.size())
                .mapToObj(at -> {
                    Attempt run = runs.get(at);
                    return new Attempt(
                            run.start(), Math.max(0, run.seconds() - reducing[at]), run.outcome(), null, run.detail());
                })
                .toList();
        double[] seconds = seconds(untilSorted);
        double slope = covariance(loads, seconds) / covariance(loads, loads);
        boolean followsLoad = runs.size() >= LEAST_REDUCERS
                && slope > 0
                && slope * covariance(loads, seconds) / covariance(seconds, seconds) >= LEAST_FIT;
        return withOverhead(
                phase, new Rate(phase.unit(), followsLoad ? 1 / slope : Double.POSITIVE_INFINITY), null, untilSorted);
    }

    private static double[] seconds(List<Attempt> runs) {
        return runs.stream().mapToDouble(Attempt::seconds).toArray();
    }

    /** Returns each run's time after its sort, or empty unless all have one. */
    private static Optional<double[]> reduceSeconds(List<Attempt> runs) {
        double[] known = runs.stream()
                .flatMap(run -> Stream.ofNullable(run.reduceSeconds()))
                .mapToDouble(seconds -> seconds)
                .toArray();
        return known.length == runs.size() ? Optional.of(known) : Optional.empty();
    }

    private static List<Task> usable(ReducePhase phase) {
        return LazyLists.where(
                phase.tasks(),
                reducer -> reducer.run() != null && reducer.counters().load(phase.unit()) != null);
    }

    private static List<Attempt> runs(ReducePhase phase, int least, String name) {
        List<Task> usable = usable(phase);
        List<Attempt> runs = LazyLists.list(
                usable.size(), at -> requireNonNull(usable.get(at).run()));
        if (runs.size() < least) {
            throw refusal(
                    name,
                    "it gives the " + Labels.of(phase.unit()) + " and time of " + Figures.count(runs.size(), "reducer")
                            + ", and a fit needs " + least);
        }
        return runs;
    }

    private static double[] loads(ReducePhase phase) {
        return usable(phase).stream()
                .mapToDouble(reducer -> requireNonNull(reducer.counters().load(phase.unit())))
                .toArray();
    }

    private static Calibration withOverhead(ReducePhase phase, Rate rate, @Nullable Double fit, List<Attempt> runs) {
        double[] loads = loads(phase);
        boolean allEarly = runs.stream().allMatch(Attempt::isEarly);
        double[] left = IntStream.range(0, runs.size())
                .mapToDouble(at -> runs.get(at).seconds() - loads[at] / rate.perSecond())
                .sorted()
                .toArray();
        double straggler = 2 * Math.abs(left[left.length / 2]);
        double overhead = Math.max(
                0,
                Arrays.stream(left)
                        .filter(seconds -> seconds <= straggler)
                        .average()
                        .orElseThrow());
        // The slope of whole task time against load includes the shuffle, which the rate leaves out.
        double withShuffle = covariance(loads, loads) > 0 && Double.isFinite(rate.perSecond())
                ? rate.perSecond() * covariance(loads, seconds(runs)) / covariance(loads, loads)
                : 1;
        TimeRange.Margins margins = new TimeRange.Margins(
                overhead == 0 ? 1 : Math.max(0.3, Math.min(1 / OVERHEAD_MARGIN, left[0] / overhead)),
                allEarly ? HIDDEN_OVERHEAD_MARGIN : OVERHEAD_MARGIN,
                1 / WORK_MARGIN,
                WORK_MARGIN * Math.max(1, Math.min(WORK_MARGIN, withShuffle)));
        Timing timing = phase.timing();
        return new Calibration(
                rate,
                overhead,
                timing == null ? Timing.mostAtOnce(runs) : timing.slots(),
                runs.size(),
                fit,
                allEarly,
                phase.tasks().stream().anyMatch(reducer -> !reducer.wasted().isEmpty()),
                1,
                margins);
    }

    /**
     * Averages the fits of several runs. The margins narrow with the square root of the number of runs, but always
     * include each run's own fit.
     */
    public static Calibration pooled(List<Calibration> fits) {
        if (fits.size() == 1) {
            return fits.get(0);
        }
        ToDoubleFunction<Calibration> pace = fit -> 1 / fit.rate.perSecond();
        double meanPace = mean(fits, pace);
        double overhead = mean(fits, Calibration::overheadSeconds);
        DoubleSummaryStatistics overheads = fits.stream()
                .mapToDouble(fit -> overhead == 0 ? 1 : fit.overheadSeconds / overhead)
                .summaryStatistics();
        DoubleSummaryStatistics paces = fits.stream()
                .mapToDouble(pace)
                .map(own -> meanPace == 0 ? 1 : own / meanPace)
                .summaryStatistics();
        ToDoubleFunction<ToDoubleFunction<TimeRange.Margins>> narrowed =
                margin -> Math.pow(mean(fits, fit -> margin.applyAsDouble(fit.margins)), 1 / Math.sqrt(fits.size()));
        return new Calibration(
                new Rate(fits.get(0).rate.unit(), 1 / meanPace),
                overhead,
                fits.stream().mapToInt(Calibration::slots).max().orElseThrow(),
                fits.stream().mapToInt(Calibration::reducers).sum(),
                fits.stream()
                        .flatMap(fit -> Stream.ofNullable(fit.fit))
                        .min(Comparator.naturalOrder())
                        .orElse(null),
                fits.stream().allMatch(Calibration::overheadIsLowerBound),
                fits.stream().anyMatch(Calibration::hadRetries),
                fits.size(),
                new TimeRange.Margins(
                        Math.min(overheads.getMin(), narrowed.applyAsDouble(TimeRange.Margins::lowOverhead)),
                        Math.max(overheads.getMax(), narrowed.applyAsDouble(TimeRange.Margins::highOverhead)),
                        Math.min(paces.getMin(), narrowed.applyAsDouble(TimeRange.Margins::lowWork)),
                        Math.max(paces.getMax(), narrowed.applyAsDouble(TimeRange.Margins::highWork))));
    }

    private static double mean(List<Calibration> fits, ToDoubleFunction<Calibration> figure) {
        return fits.stream().mapToDouble(figure).average().orElseThrow();
    }

    private static double covariance(double[] xs, double[] ys) {
        double meanX = Arrays.stream(xs).average().orElseThrow();
        double meanY = Arrays.stream(ys).average().orElseThrow();
        return IntStream.range(0, xs.length)
                .mapToDouble(at -> (xs[at] - meanX) * (ys[at] - meanY))
                .sum();
    }

    private static UserException refusal(String name, String reason) {
        return new UserException(
                "%s can't calibrate: %s. Use a run with uneven loads, or pass %s and %s instead.",
                name, reason, Setting.RATE, Setting.TASK_OVERHEAD);
    }

    /**
     * Fits a run so that a simulation of its own tasks takes as long as it did. If its times don't follow its loads, the
     * overhead is assumed. The result is empty unless every task has a load and a time.
     */
    public static Optional<Calibration> toRepeat(ReducePhase phase, int runSlots, double usualOverhead) {
        Timing timing = phase.timing();
        double[] loads = loads(phase);
        double total = Arrays.stream(loads).sum();
        if (timing == null
                || timing.makespanSeconds() == 0
                || total == 0
                || loads.length < phase.tasks().size()) {
            return Optional.empty();
        }
        List<Attempt> runs = runs(phase, 1, "");
        DoubleSummaryStatistics seconds = Arrays.stream(seconds(runs)).summaryStatistics();
        double assumed = Math.min(usualOverhead, seconds.getMin() / 2);
        Calibration fit = canFit(phase)
                ? of(phase, "")
                : withOverhead(
                        phase, new Rate(phase.unit(), total / (seconds.getSum() - assumed * runs.size())), null, runs);
        // Only retries make a run longer than a simulation can explain.
        double factor = fit.hadRetries
                ? 1
                : timing.makespanSeconds()
                        / new CostModel(fit.rate, fit.overheadSeconds, fit.slots, TimeBasis.CALIBRATED)
                                .makespanSeconds(loads, 1, 1);
        return Optional.of(new Calibration(
                new Rate(phase.unit(), fit.rate.perSecond() / factor),
                fit.overheadSeconds * factor,
                loads.length <= fit.slots ? Math.max(fit.slots, runSlots) : fit.slots,
                fit.reducers,
                fit.fit,
                fit.overheadIsLowerBound,
                fit.hadRetries,
                1,
                fit.margins));
    }
}
