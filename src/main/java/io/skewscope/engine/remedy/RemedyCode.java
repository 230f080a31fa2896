package io.skewscope.engine.remedy;

import io.skewscope.base.error.Message;
import io.skewscope.engine.partition.PartitionerFactory;
import java.util.List;
import java.util.Optional;

/**
 * Generates the code of a {@link Remedy} for one engine. It also returns the partitioners that such code would use, so
 * that a remedy can be simulated first. Each of those methods returns empty if the engine can't apply that remedy.
 */
public interface RemedyCode {
    /** The stage that the code is for, with the number of reducers that it is to have and the code that sets it. */
    record Target(int reducers, String countCode, Operation operation, SourceTable input, SourceTable otherSide) {
        /** Returns whether the stage is a join that keeps the input's unmatched rows. */
        public boolean keepsUnmatched() {
            return operation
                    .asJoin()
                    .filter(join -> join.kind().keepsUnmatched())
                    .isPresent();
        }

        /** Returns this target with the job's own reducer in place of a class that the user would have to name. */
        public Target mergedByItsReducer(Remedy remedy) {
            boolean suits =
                    remedy instanceof Remedy.Combine ? operation.allowsCombining() : operation.allowsSplitting();
            return operation.isJoin() || (suits && operation.merging() != Operation.Merging.POSSIBLE)
                    ? this
                    : new Target(
                            reducers,
                            countCode,
                            Operation.Sampled.of(Operation.Merging.BY_THE_REDUCER),
                            input,
                            otherSide);
        }
    }

    record OtherHash(String name, PartitionerFactory partitioners) {}

    /** Returns the partitioner for the remaining keys, if a generated partitioner can route chosen keys explicitly. */
    default Optional<PartitionerFactory> partitionerBesideRoutes() {
        return Optional.empty();
    }

    default Optional<PartitionerFactory> rehashed() {
        return Optional.empty();
    }

    /** Returns a total-order partitioner, which the caller must fit to the keys. */
    default Optional<PartitionerFactory> sampledRanges() {
        return Optional.empty();
    }

    default Placing placing() {
        return Placing.BY_THE_ENGINE;
    }

    /** Returns the job's own partitioner, if keys must be placed by its {@link Remedy.Buckets} and not one by one. */
    default Optional<PartitionerFactory> bucketed() {
        return Optional.empty();
    }

    /** Returns the engine's hash for the key plus an int salt column, if only the engine can choose partitions. */
    default Optional<PartitionerFactory> withSaltColumn() {
        return Optional.empty();
    }

    /** Returns the other hash, if setting the number of reducers changes the hash. */
    default Optional<OtherHash> hashOnceCountIsSet() {
        return Optional.empty();
    }

    /** Returns the keys of a remedy that salts or isolates them, as SQL needs them. */
    default List<SaltColumn.Case> cases(Remedy remedy) {
        return List.of();
    }

    /** Returns why this remedy can't be written into the user's own job, or empty if it can. */
    default Optional<Message> obstacleTo(Remedy remedy, Operation operation) {
        return Optional.empty();
    }

    /** Returns the user's own text, if the first of the {@link #files} is a changed copy of it. */
    default Optional<String> original() {
        return Optional.empty();
    }

    /**
     * Returns the {@link #files} with the first as Java that applies the remedy and runs the job, or empty if the user
     * must write some code.
     */
    default Optional<List<CodeFile>> runnable(Remedy remedy, Target target) {
        return Optional.empty();
    }

    /** Returns the files that apply the remedy. The first holds the code to paste into the driver or the query. */
    List<CodeFile> files(Remedy remedy, Target target);
}
