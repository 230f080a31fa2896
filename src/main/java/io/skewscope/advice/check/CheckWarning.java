package io.skewscope.advice.check;

import io.skewscope.base.error.Message;
import io.skewscope.base.error.Warning;
import io.skewscope.engine.partition.PartitionFailure;
import io.skewscope.key.KeyLabel;
import org.jspecify.annotations.Nullable;

/** A finding of {@code check} that does not affect the job as it was given. */
public sealed interface CheckWarning extends Warning {
    record NeverCalled(int reducers) implements CheckWarning {}

    record FailsAtOtherCount(int reducers, PartitionFailure failure) implements CheckWarning {}

    /** The partitioner fails on a key that the data lacks. {@code reducers} is null at the job's own count. */
    record FailsOnOtherKey(@Nullable Integer reducers, PartitionFailure failure) implements CheckWarning {}

    /** The partitioner hung or exited at another reducer count or on another key. */
    record ProbeEnded(PartitionFailure failure) implements CheckWarning {}

    record NotProbed(Message reason) implements CheckWarning {}

    record NoSecondJvm(String reason) implements CheckWarning {}

    record AllowedSplit(KeyLabel key, boolean seen) implements CheckWarning {}
}
