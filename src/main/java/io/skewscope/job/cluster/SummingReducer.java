package io.skewscope.job.cluster;

import java.io.IOException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/** Adds up the maps' counts for each key. */
public final class SummingReducer
        extends org.apache.hadoop.mapreduce.Reducer<BytesWritable, Sums, BytesWritable, Sums> {
    /**
     * The prefix of an empty file whose name ends in the number of keys that the reducer wrote. A file is used because
     * reading the job's counters would need a history server.
     */
    static final String COUNT_FILE = "keys-";

    private long keys;

    @Override
    protected void cleanup(Context context) throws IOException, InterruptedException {
        Path file = new Path(
                FileOutputFormat.getWorkOutputPath(context),
                COUNT_FILE + context.getTaskAttemptID().getTaskID().getId() + "-" + keys);
        file.getFileSystem(context.getConfiguration()).create(file).close();
    }

    @Override
    protected void reduce(BytesWritable key, Iterable<Sums> parts, Context context)
            throws IOException, InterruptedException {
        Sums total = new Sums();
        for (Sums part : parts) {
            total.records += part.records;
            total.valueBytes += part.valueBytes;
        }
        context.write(key, total);
        keys += key.getBytes()[0] == TaggingMapper.KEY ? 1 : 0;
    }
}
