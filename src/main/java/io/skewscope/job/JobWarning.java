package io.skewscope.job;

import static java.util.Objects.requireNonNull;

import io.skewscope.base.error.Argument;
import io.skewscope.base.error.Message;
import io.skewscope.base.error.Warning;
import io.skewscope.model.load.Shuffle;
import java.util.List;
import java.util.Optional;

/** A warning about how a job's keys were counted. */
public sealed interface JobWarning extends Warning {

    record CombinerIsEstimated(long maps, boolean inSample) implements JobWarning {}

    record ColumnLeftOut(String column, Message why) implements JobWarning {}

    record LacksColumns(String input, boolean hasNoCounts) implements JobWarning {}

    /** The keys are expressions that only Spark can evaluate, so the query is needed. */
    record NeedsQuery(List<String> expressions) implements JobWarning {}

    record NoSuchTable(List<String> tables) implements JobWarning {}

    enum OfQuery implements JobWarning {
        OUTPUT_IS_BOUND,
        SIDE_NOT_SHUFFLED,
        SEVERAL_SIDES,
        MAPS_MAY_MERGE,
        MAY_BROADCAST,
        RANGES_ARE_SAMPLED
    }

    /** The lightest keys are not listed one by one, but are summed into {@code bundles} groups by their hash. */
    record KeysLeftOut(long listed, long keys, long records, int bundles) implements JobWarning {}

    /** The keys are from a run's recording. {@code error} is the largest share by which a hot key's count may be too low. */
    record Recorded(long listed, int partitions, double error, boolean joins) implements JobWarning {
        /** The recorder is meant to stay within this error. */
        private static final double USUAL_ERROR = 0.02;

        public boolean isRough() {
            return error > USUAL_ERROR;
        }
    }

    record Broadcast(List<String> sides) implements JobWarning {}

    /** The driver did not reach its end, so it may have had more jobs. */
    record DriverStopped(int jobs, Message why) implements JobWarning {}

    record OversizedSplit(int job, String split, double share) implements JobWarning {}

    record NotTimed(Message why) implements JobWarning {}

    /** The user called the job an aggregate, but its reducer can't merge its own partial results. */
    record DoesNotMerge() implements JobWarning {}

    record OneStageSaved(int stage, int stages) implements JobWarning {}

    /** The user gave settings for how an engine sees the keys, and a profile does not store those settings. */
    record NotInProfile(List<Argument> arguments) implements JobWarning {}

    /** Only some of the map tasks ran, and their counts are scaled up. */
    record MapsSampled(int mapsRun, int maps) implements JobWarning {}

    /** A map ran its combiner on several spills. Spills depend on timing, so the combiner's output may vary. */
    record CombinedInParts() implements JobWarning {}

    static Optional<JobWarning> ofCombiner(Shuffle shuffle) {
        return shuffle.combining() == Shuffle.Combining.ESTIMATED
                ? Optional.of(new CombinerIsEstimated(requireNonNull(shuffle.maps()), shuffle.isSample()))
                : Optional.empty();
    }
}
