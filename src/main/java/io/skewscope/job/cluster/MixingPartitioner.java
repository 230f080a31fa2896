package io.skewscope.job.cluster;

import io.skewscope.key.Key;
import org.apache.hadoop.io.BytesWritable;

/** Spreads keys by Skewscope's own hash, since the user's keys may be ones that Hadoop's hash spreads badly. */
public final class MixingPartitioner extends org.apache.hadoop.mapreduce.Partitioner<BytesWritable, Sums> {
    @Override
    public int getPartition(BytesWritable key, Sums value, int reducers) {
        return Math.floorMod(new Key(key.getBytes(), 0, key.getLength()).fingerprint(), reducers);
    }
}
