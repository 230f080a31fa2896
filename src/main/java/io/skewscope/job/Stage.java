package io.skewscope.job;

import io.skewscope.base.error.Argument;
import io.skewscope.engine.ShuffleSpec;
import io.skewscope.engine.partition.PartitionFailure;
import io.skewscope.engine.remedy.Operation;
import io.skewscope.model.plan.StagePlan;
import io.skewscope.model.plan.StageSummary;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One shuffle of a {@link Job}, with the reducers that read it. It can be counted once. */
public interface Stage extends AutoCloseable {
    ShuffleSpec spec();

    Operation operation();

    /** The count that the user asked for, or else the job's own. */
    int reducers(@Nullable Integer asked);

    /** Counts the keys, to be partitioned at any count. */
    CountedStage count();

    /**
     * Counts the keys and, where the partitioner may look at more than a key, notes where it sends each record.
     *
     * @param onFailure throws to stop at the first, or notes it to go on
     */
    CountedStage countAndPlace(int reducers, Consumer<PartitionFailure> onFailure);

    /** The same, for a job that ends where its partitioner fails. */
    default CountedStage countAndPlace(int reducers) {
        return countAndPlace(reducers, failure -> {
            throw failure;
        });
    }

    /** Present if its loads are known before it is counted here, as where Spark has counted it. */
    default Optional<StageSummary> summary() {
        return Optional.empty();
    }

    /** How unlike a real run's stage it is: 0 if they match. It is asked only where a job has several stages. */
    default double distanceTo(StagePlan run) {
        return 0;
    }

    /** The options with which a suggested command gets this stage again, once the real run that it was matched to is left out. */
    default List<Argument> argumentsToRepeat(CountedStage counted) {
        return List.of();
    }

    @Override
    default void close() {}
}
