package io.skewscope.command.result;

import io.skewscope.engine.Engine;
import io.skewscope.engine.ShuffleSpec;
import io.skewscope.input.profile.MapRun;
import io.skewscope.job.CountedStage;
import io.skewscope.job.InputFacts;
import io.skewscope.job.Origin;
import io.skewscope.model.load.Shuffle;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The inputs and settings that a simulation is based on.
 *
 *  @param bytesMeasured whether each reducer's bytes were measured from the output of Hadoop's own buffer
 */
public record Assumptions(
        ShuffleSpec spec,
        Shuffle shuffle,
        InputFacts input,
        @Nullable InputFacts otherSide,
        boolean bytesMeasured,
        boolean reducersAssumed) {
    public static Assumptions of(CountedStage stage, int reducers) {
        return new Assumptions(
                stage.spec(),
                stage.workload().shuffle(),
                stage.input().facts(),
                stage.otherSide() == null ? null : stage.otherSide().facts(),
                stage.placementsAt(reducers)
                        .filter(known -> !known.bytes().isEmpty())
                        .isPresent(),
                stage.properties().assumedCount());
    }

    /**
     * Whether the shuffle bytes are estimates. Their formula is exact only for some engines, for complete data, and
     * without a combiner or compression.
     */
    public boolean bytesAreEstimated() {
        return !spec.engine().has(Engine.Trait.EXACT_BYTES)
                || shuffle.isSample()
                || (!bytesMeasured && (shuffle.combiner() || shuffle.compressionRatio() != 1));
    }

    public long totalRecords() {
        return Math.round((double) input.summary().totals().records() * shuffle.scale());
    }

    /** Returns the run of the job's own map tasks, if the keys came from them. */
    public Optional<MapRun> mapRun() {
        return input.origin() instanceof Origin.Maps maps ? Optional.of(maps.run()) : Optional.empty();
    }
}
