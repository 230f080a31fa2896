package io.skewscope.job;

import io.skewscope.base.error.Argument;
import io.skewscope.engine.ShuffleSpec;
import io.skewscope.engine.partition.PartitionFailure;
import io.skewscope.job.proof.Comparison;
import io.skewscope.model.load.LoadUnit;
import io.skewscope.model.plan.StageLabel;
import io.skewscope.model.plan.StageSummary;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** One shuffle of a {@link Job}, with the reducers that read it. A stage can be counted only once. */
public interface Stage extends AutoCloseable {
    ShuffleSpec spec();

    /** Returns the number of reducers that the user requested, or else the stage's own. */
    int reducers(@Nullable Integer asked);

    /** Counts the keys, so that they can then be partitioned for any number of reducers. */
    CountedStage count();

    /**
     * Counts the keys and, if the partitioner may look at more than the key, records the partition of each record.
     *
     * @param onFailure receives each failure of the partitioner, and either throws to stop or returns to continue
     */
    CountedStage countAndPlace(int reducers, Consumer<PartitionFailure> onFailure);

    /** Counts and places the keys, and throws the partitioner's first failure, which would also end a real job. */
    default CountedStage countAndPlace(int reducers) {
        return countAndPlace(reducers, failure -> {
            throw failure;
        });
    }

    /** Returns what finds this stage again once a remedy has changed another, and with it the stages' numbers. */
    default Object identity() {
        return label();
    }

    default StageLabel label() {
        return StageLabel.ONLY;
    }

    /**
     * Returns what is known of the stage's loads before {@link #count} is called. It is asked only of a job's several
     * stages, in order to rank them, and may itself count the stage.
     */
    default StageSummary summary() {
        return new StageSummary(label(), null, null, null, StageSummary.Lost.UNKNOWN);
    }

    /** Returns this stage's loads at any count, if the setting that gives another stage this count gives it its own too. */
    default Optional<IntFunction<double[]>> loadsInstead(int partitions, LoadUnit unit) {
        return Optional.empty();
    }

    /** Returns how much this stage differs from a real run's stage, or 0 if they match or nothing tells them apart. */
    default double distanceTo(JobSource.KnownRun run) {
        return 0;
    }

    /**
     * Returns the options that a suggested command needs to get this stage again without the real run that it was
     * matched to.
     */
    default List<Argument> argumentsToRepeat(CountedStage counted) {
        return List.of();
    }

    @Override
    default void close() {}

    /** Returns whether {@link #compare} can run this stage, which takes its jar or its query. */
    default boolean canBeRun() {
        return false;
    }

    /** Returns whether {@link #compare} can run the remedy, which it can't if the user must write some of the code. */
    default boolean canRun(ProofRequest request) {
        return canBeRun();
    }

    /** Runs the stage as it is and with the remedy's code, and compares the outputs. */
    default Comparison compare(ProofRequest request) {
        throw new IllegalStateException("this stage can't be run");
    }

    /** Counts the keys for a profile. Only the stages of a job that defines its own shuffle are asked. */
    default ProfiledKeys profile(JobSource.Counting where) {
        throw new IllegalStateException("this stage has no profile of its own");
    }
}
