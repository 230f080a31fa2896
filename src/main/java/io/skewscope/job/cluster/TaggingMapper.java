package io.skewscope.job.cluster;

import io.skewscope.base.io.Serialized;
import io.skewscope.key.Key;
import io.skewscope.key.KeyVisitor;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import org.apache.commons.lang3.function.Failable;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;

/**
 * A mapper of the counting job, which emits one report and then each key once. The report is part of the map output, so
 * that a retried task reports only once.
 */
public abstract class TaggingMapper extends Mapper<NullWritable, NullWritable, BytesWritable, Sums> {
    /** The first byte of a shuffled key marks it as a report or a counted key. Reports sort first. */
    static final byte REPORT = 0;

    static final byte KEY = 1;

    /** Returns the folder where the task may spill. */
    protected final Path localFolder(Context context) {
        return Path.of(context.getConfiguration().get(CountingJob.LOCAL_SCRATCH, System.getProperty("java.io.tmpdir")))
                .toAbsolutePath();
    }

    protected final void report(Serializable report, Context context) throws IOException, InterruptedException {
        context.write(tagged(REPORT, Key.of(Serialized.write(report))), new Sums());
    }

    protected final KeyVisitor emitter(Context context) {
        return (key, records, valueBytes) ->
                Failable.run(() -> context.write(tagged(KEY, key), new Sums(records, valueBytes)));
    }

    private static BytesWritable tagged(byte tag, Key key) {
        byte[] bytes = new byte[1 + key.length()];
        bytes[0] = tag;
        System.arraycopy(key.array(), key.offset(), bytes, 1, key.length());
        return new BytesWritable(bytes);
    }
}
