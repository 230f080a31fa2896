package io.skewscope.advice.remedy;

import io.skewscope.engine.remedy.Remedy;
import io.skewscope.model.ReducePhase;
import io.skewscope.model.time.Timing;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A {@link Remedy} with the loads and the time that it would give. */
public record SimulatedRemedy(RemedyKind kind, Remedy remedy, ReducePhase after, Price price) {
    /**
     * What a remedy costs besides the reduce phase that was simulated.
     *
     * @param mapSideSeconds the time of the work that the remedy moves into the maps
     * @param elsewhereSeconds the time that it adds to the job's other stages
     * @param startSeconds the overhead of a task, for a remedy that has no reducers to pay it
     * @param lowerBound whether a cost is missing from the makespan
     */
    public record Price(
            List<Requirement> requires,
            double secondStageSeconds,
            double mapSideSeconds,
            double elsewhereSeconds,
            double startSeconds,
            boolean lowerBound) {
        Price(List<Requirement> requires, double secondStageSeconds, double mapSideSeconds, boolean lowerBound) {
            this(requires, secondStageSeconds, mapSideSeconds, 0, 0, lowerBound);
        }
    }

    /** Creates a remedy that costs no time besides its reduce phase. */
    SimulatedRemedy(RemedyKind kind, Remedy remedy, ReducePhase after, Requirement... requires) {
        this(kind, remedy, after, new Price(List.of(requires), 0, 0, false));
    }

    public int reducers() {
        return after.tasks().size();
    }

    /** A remedy must take at most this share of the time to be worth a change. */
    static final double WORTHWHILE = 0.95;

    public double makespanSeconds() {
        Timing timing = after.timing();
        return (timing == null ? price.startSeconds : timing.makespanSeconds())
                + price.secondStageSeconds
                + price.mapSideSeconds
                + price.elsewhereSeconds;
    }

    public boolean helps(double secondsBefore) {
        return makespanSeconds() <= WORTHWHILE * secondsBefore;
    }

    public boolean keepsKeysTogether() {
        return !kind.splitsKeys();
    }

    /** Judges this remedy, given how its proof ended, or null if none was run. */
    public Safety safety(Reliance job, Proof.@Nullable Outcome proof) {
        return Safety.of(kind, remedy, price.requires, job, proof);
    }
}
