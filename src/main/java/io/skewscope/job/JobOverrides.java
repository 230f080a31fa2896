package io.skewscope.job;

import io.skewscope.engine.KeyRequest;
import io.skewscope.engine.PartitionRequest;
import io.skewscope.engine.partition.Sampling;
import java.util.List;

/** The user's options for a job that defines its own shuffle, as a jar or a query does. */
public record JobOverrides(PartitionRequest partitioning, ShuffleRequest shuffle, JoinRequest join) {
    /** Leaves the job as it is. */
    public static final JobOverrides NONE = new JobOverrides(
            new PartitionRequest(
                    null,
                    new KeyRequest(List.of(), null, "\t", null, null),
                    List.of(),
                    null,
                    Sampling.USUAL,
                    List.of()),
            ShuffleRequest.AS_COUNTED,
            JoinRequest.NONE);
}
