package io.skewscope.engine.remedy;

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

    /**
     * Returns the title of the job's own partitioner, if it does more than spread keys and the partitioners above would
     * replace it.
     */
    default Optional<String> lostIfReplaced() {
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

    /** Returns the files that apply the remedy. The first holds the code to paste into the driver or the query. */
    List<CodeFile> files(Remedy remedy, Target target);
}
