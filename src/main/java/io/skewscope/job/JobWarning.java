package io.skewscope.job;

import static java.util.Objects.requireNonNull;

import io.skewscope.base.error.Argument;
import io.skewscope.base.error.Warning;
import io.skewscope.model.load.Shuffle;
import java.util.List;
import java.util.Optional;

/** What a user should know of how a job's keys were counted. */
public sealed interface JobWarning extends Warning {

    record CombinerIsEstimated(long maps, boolean inSample) implements JobWarning {}

    record ReadByKeyAlone(String input) implements JobWarning {}

    /** Only Spark can work these keys out. */
    record NeedsQuery(List<String> expressions) implements JobWarning {}

    record NoSuchTable(List<String> tables) implements JobWarning {}

    enum OfQuery implements JobWarning {
        OUTPUT_IS_BOUND,
        SIDE_NOT_SHUFFLED,
        SEVERAL_SIDES,
        MAPS_MAY_MERGE,
        MAY_BROADCAST
    }

    /** The lightest keys are counted in that many bundles. */
    record KeysLeftOut(long listed, long keys, long records, int bundles) implements JobWarning {}

    record Broadcast(List<String> sides) implements JobWarning {}

    record OneStageSaved(int stage, int stages) implements JobWarning {}

    /** Settings that say how an engine sees the keys, which a profile leaves open. */
    record NotInProfile(List<Argument> arguments) implements JobWarning {}

    /** Some of the map tasks ran, and their counts are scaled up. */
    record MapsSampled(int mapsRun, int maps) implements JobWarning {}

    /** Where a map spills depends on timing, and so does what its combiner leaves. */
    record CombinedInParts() implements JobWarning {}

    static Optional<JobWarning> ofCombiner(Shuffle shuffle) {
        return shuffle.combining() == Shuffle.Combining.ESTIMATED
                ? Optional.of(new CombinerIsEstimated(requireNonNull(shuffle.maps()), shuffle.isSample()))
                : Optional.empty();
    }
}
