package io.skewscope.advice.check;

import io.skewscope.engine.partition.PartitionFailure;
import io.skewscope.key.KeyLabel;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** One way in which a partitioner fails to send each key to one valid partition, with a key that shows it. */
public sealed interface Violation {
    enum Kind {
        OUT_OF_RANGE,
        THROWS,
        SPLIT_KEY,
        UNSTABLE,
        BAD_SPLIT_POINTS
    }

    Kind kind();

    int reducers();

    @Nullable
    KeyLabel key();

    record Failure(int reducers, PartitionFailure failure) implements Violation {
        @Override
        public Kind kind() {
            return Kind.valueOf(failure.kind().name());
        }

        @Override
        public @Nullable KeyLabel key() {
            return failure.key();
        }
    }

    /** A key goes to several partitions. {@code partitions} is how many its records in the data reached. */
    record SplitKey(int reducers, KeyLabel key, Evidence evidence, long partitions) implements Violation {
        public enum Evidence {
            IN_DATA,
            BY_ORDER,
            BY_VALUE
        }

        @Override
        public Kind kind() {
            return Kind.SPLIT_KEY;
        }
    }

    /** A key's partition differs between this JVM and another. A partition is empty if the partitioner failed. */
    record Unstable(int reducers, KeyLabel key, OptionalInt here, OptionalInt there) implements Violation {
        @Override
        public Kind kind() {
            return Kind.UNSTABLE;
        }
    }
}
