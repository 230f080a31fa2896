package io.skewscope.advice.remedy;

import static java.util.Objects.requireNonNull;

import io.skewscope.job.CountedStage;
import io.skewscope.job.ProofRequest;
import io.skewscope.job.proof.Comparison;
import io.skewscope.job.proof.RealTasks;
import io.skewscope.model.ReducePhase;
import io.skewscope.model.Simulation;
import io.skewscope.model.load.LoadUnit;
import io.skewscope.model.time.CostModel;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;

/**
 * A remedy that was run, and the judgement of those runs.
 *
 * @param unit what the heaviest task's load is measured in
 * @param promisedShare the heaviest task's simulated load under the remedy, as a share of its load without it
 */
public record Proof(SimulatedRemedy remedy, Outcome outcome, Comparison runs, LoadUnit unit, double promisedShare) {
    public enum Outcome {
        /** The same result, and at least half of the promised fall in the heaviest task's load. */
        PROVED,

        DIFFERS,

        /** The same result, without that fall. */
        NO_GAIN,

        /** The runs can't tell. */
        UNDECIDED
    }

    /** A remedy that promises a smaller fall than this gains otherwise if at all, as by fewer waves. */
    private static final double LEAST_FALL = 0.02;

    /** Such a remedy's heaviest task may be this many times what was promised. */
    private static final double AS_PROMISED = 1.1;

    /** Asks a stage to run a remedy. Where no merging class is known, it is the job's own reducer that is tried. */
    public static ProofRequest request(SimulatedRemedy remedy, CountedStage stage, Reliance job) {
        return new ProofRequest(
                stage,
                job.reducers(),
                remedy.remedy(),
                stage.target(remedy.reducers()).mergedByItsReducer(remedy.remedy()),
                job.isInOrder());
    }

    /** Judges the runs of a remedy, which was simulated beside {@code before}. */
    public static Proof of(SimulatedRemedy remedy, Comparison runs, Simulation before, CostModel cost, Reliance job) {
        boolean inTheMaps = remedy.reducers() == 0;
        LoadUnit unit = cost.judgedUnit() == LoadUnit.BYTES && !inTheMaps ? LoadUnit.BYTES : LoadUnit.RECORDS;
        DoubleSummaryStatistics was = loads(before.phase(), unit);
        double promised = (inTheMaps
                        ? was.getSum() / cost.slots()
                        : loads(remedy.after(), unit).getMax())
                / was.getMax();
        Outcome outcome = switch (runs.finding()) {
            case DIFFERS -> Outcome.DIFFERS;
            case VARIES, EMPTY, UNREADABLE -> Outcome.UNDECIDED;
            case SAME -> {
                double real = heaviest(requireNonNull(runs.after()), unit) / heaviest(runs.before(), unit);
                if (!remedy.safety(job, null).yieldsToARun(job) || !(real > 0 && Double.isFinite(real))) {
                    yield Outcome.UNDECIDED;
                }
                boolean gains = 1 - promised >= LEAST_FALL
                        ? 1 - real >= (1 - promised) / 2
                        : remedy.helps(before.timing().makespanSeconds()) && real <= AS_PROMISED * promised;
                yield gains ? Outcome.PROVED : Outcome.NO_GAIN;
            }
        };
        return new Proof(remedy, outcome, runs, unit, promised);
    }

    private static DoubleSummaryStatistics loads(ReducePhase phase, LoadUnit unit) {
        return Arrays.stream(phase.all(task -> task.load(unit)).orElseThrow()).summaryStatistics();
    }

    public static double heaviest(RealTasks run, LoadUnit unit) {
        return RealTasks.heaviest(unit == LoadUnit.BYTES ? run.bytes() : run.work());
    }

    public boolean passed() {
        return outcome == Outcome.PROVED;
    }
}
