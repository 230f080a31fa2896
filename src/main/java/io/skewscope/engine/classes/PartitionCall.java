package io.skewscope.engine.classes;

import org.jspecify.annotations.Nullable;

/** A user's partitioner of either MapReduce API. As in Hadoop, a key or value of a wrong class fails the call. */
public interface PartitionCall {
    int partition(Object key, @Nullable Object value, int reducers);

    @SuppressWarnings("unchecked") // The partitioner only receives the job's own records.
    static PartitionCall of(Object partitioner, boolean inNewApi) {
        return inNewApi
                ? ((org.apache.hadoop.mapreduce.Partitioner<Object, Object>) partitioner)::getPartition
                : ((org.apache.hadoop.mapred.Partitioner<Object, Object>) partitioner)::getPartition;
    }
}
