package io.skewscope.cluster;

import io.skewscope.command.Context;
import java.io.IOException;
import org.apache.hadoop.io.BytesWritable;

/** Adds up what the maps counted of each key. */
public final class SummingReducer
        extends org.apache.hadoop.mapreduce.Reducer<BytesWritable, Sums, BytesWritable, Sums> {
    @Override
    protected void reduce(BytesWritable key, Iterable<Sums> parts, Context context)
            throws IOException, InterruptedException {
        Sums total = new Sums();
        for (Sums part : parts) {
            total.records += part.records;
            total.valueBytes += part.valueBytes;
        }
        context.write(key, total);
    }
}
