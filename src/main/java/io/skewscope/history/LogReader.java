package io.skewscope.history;

import io.skewscope.base.error.UserException;
import io.skewscope.base.io.Content;
import io.skewscope.history.mapreduce.ConsoleLines;
import io.skewscope.history.read.DumpReader;
import io.skewscope.history.read.LogLines;
import io.skewscope.history.read.RunCatalog;
import io.skewscope.history.spark.DriverLines;
import io.skewscope.history.tez.TezLines;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.lang3.StringUtils;

/**
 * Reads any other text as a log that a job, a Spark driver, Hive, Pig or Tez's application master printed. A log can be recognised only
 * by reading all of it.
 */
final class LogReader implements DumpReader {
    private static final long MOST_WITHOUT_A_JOB = 128L << 20;

    /** Tez prints all of a task's counters on one line. */
    private static final int LINE_CHARS = 64 << 10;

    @Override
    public boolean read(String head, Content content, RunCatalog catalog) throws IOException {
        String name = content.source().name();
        ConsoleLines console = new ConsoleLines(name);
        TezLines tez = new TezLines(name, catalog);
        DriverLines spark = new DriverLines(name);
        AtomicLong unexplained = new AtomicLong();
        LogLines.forEach(content, LINE_CHARS, line -> {
            tez.accept(line);
            spark.accept(StringUtils.left(line, LogLines.MOST_CHARS));
            if (!line.contains("[HISTORY]")) {
                console.accept(StringUtils.left(line, LogLines.MOST_CHARS));
            }
            if (!console.foundAny()
                    && !tez.foundAny()
                    && !spark.foundAny()
                    && unexplained.addAndGet(line.length() + 1) > MOST_WITHOUT_A_JOB) {
                throw new UserException(
                        name
                                + ": no job shows in its first 128 MiB, which is the limit. Pass the part of the log that has the job.");
            }
        });
        tez.finish();
        if (spark.foundAny()) {
            catalog.staged(name, RunCatalog.Staged.class, () -> spark);
        }
        return console.finish(content, catalog) || tez.foundAny() || spark.foundAny();
    }

    @Override
    public boolean mayTakeData() {
        return true;
    }
}
