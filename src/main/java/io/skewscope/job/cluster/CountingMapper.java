package io.skewscope.job.cluster;

import io.skewscope.base.error.UserException;
import io.skewscope.base.io.HadoopFiles;
import io.skewscope.base.io.Source;
import io.skewscope.input.SplitReader;
import io.skewscope.input.row.Range;
import io.skewscope.input.row.ReadSummary;
import io.skewscope.input.row.RecordSink;
import io.skewscope.key.count.BlockStore;
import io.skewscope.key.count.KeyCounter;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;

/**
 * Counts one split with the readers and counter that a local count uses, spilling to the container's disk, and then
 * emits each key once. No reducer therefore gets more records for a key than there are maps, however hot the key is.
 */
public final class CountingMapper extends TaggingMapper {
    /** This limit leaves most of the heap to Hadoop's sort buffer. */
    private static final long MOST_HEAP_BYTES = 64 << 20;

    @Override
    public void run(Context context) throws IOException, InterruptedException {
        Configuration configuration = context.getConfiguration();
        CountingTask task = CountingTask.from(configuration);
        FileSplit split = (FileSplit) context.getInputSplit();
        Path path = split.getPath();
        Range range = new Range(split.getStart(), split.getStart() + split.getLength());
        Source source = HadoopFiles.source(path.getFileSystem(configuration), path);
        SplitReader reader = new SplitReader(source, task.input(), configuration);

        try (BlockStore store = new BlockStore(
                localFolder(context),
                Math.min(MOST_HEAP_BYTES, Runtime.getRuntime().maxMemory() / 8))) {
            KeyCounter counter = new KeyCounter(store);
            ReadSummary summary = null;
            try {
                summary = reader.read(range, 0, task.format(), new RecordSink.Counting(counter), context::progress);
            } catch (UserException e) {
                // Bad rows would fail every attempt, so the client reports them. An I/O error may be temporary, so a
                // first attempt on a cluster fails and is retried.
                if (e.getCause() instanceof IOException cause
                        && context.getTaskAttemptID().getId() == 0
                        && !CountingJob.isLocal(configuration)) {
                    throw cause;
                }
            }
            SplitReport report = new SplitReport(
                    source.name(), range.start(), range.end(), reader.schema(), summary, reader.sawOpenQuote());
            report(report, context);
            if (summary != null) {
                counter.finish().forEach(emitter(context));
            }
        }
    }
}
