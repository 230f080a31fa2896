package io.skewscope.engine.remedy;

import io.skewscope.engine.partition.PartitionerFactory;
import java.util.List;
import java.util.Optional;

/**
 * Writes a {@link Remedy} for one engine. It also gives the partitioners that such code would use, so that a remedy can be simulated
 * first. Each of those is empty where the engine can't do it.
 */
public interface RemedyCode {
    /** The stage that the code is for, with the number of reducers that it is to have. */
    record Target(int reducers, Operation operation, SourceTable input, SourceTable otherSide) {
        /** Whether it is a join that keeps the input's rows without a match. */
        public boolean keepsUnmatched() {
            return operation
                    .asJoin()
                    .filter(join -> join.kind().keepsUnmatched())
                    .isPresent();
        }
    }

    record OtherHash(String name, PartitionerFactory partitioners) {}

    /** Where a partitioner of our own can place some keys by hand: how it spreads the others. */
    default Optional<PartitionerFactory> besideRoutes() {
        return Optional.empty();
    }

    default Optional<PartitionerFactory> rehashed() {
        return Optional.empty();
    }

    /** Total order, to be fitted to the keys. */
    default Optional<PartitionerFactory> sampledRanges() {
        return Optional.empty();
    }

    /** The job's own partitioner, if it does more than spread keys and those above would replace it. */
    default Optional<String> lostIfReplaced() {
        return Optional.empty();
    }

    /** Where the engine alone chooses partitions: its hash of a key that has one more column, an int. */
    default Optional<PartitionerFactory> withSaltColumn() {
        return Optional.empty();
    }

    /** Present where setting the count changes the hash. */
    default Optional<OtherHash> hashOnceCountIsSet() {
        return Optional.empty();
    }

    /** The files that make the change. The first is what to paste into the driver or the query. */
    List<CodeFile> files(Remedy remedy, Target target);
}
