package io.skewscope.spark;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.spark.JobArtifactSet;
import org.apache.spark.SparkContext;
import org.slf4j.LoggerFactory;

/** Decides which of a session's queries are recorded. */
final class RecordedQueries {
    /** Of a stream, batches 1, 2, 4 and so on up to this one are recorded, since Spark never compacts these events. */
    private static final int LAST_BATCH = 1024;

    private static final AtomicBoolean TOLD_OF_CONNECT = new AtomicBoolean();

    /** The first batch that each stream ran in this application. */
    private final Map<String, Long> firstBatches = new ConcurrentHashMap<>();

    /** Returns whether the query that this thread is planning is one. */
    boolean includeCurrent(SparkContext spark) {
        // There a session's tasks don't see --jars (SPARK-51537), so one with the recorder's node would fail.
        if (spark.version().startsWith("3.")
                && JobArtifactSet.getCurrentJobArtifactState().isDefined()) {
            if (!TOLD_OF_CONNECT.getAndSet(true)) {
                LoggerFactory.getLogger(KeyRecorder.class)
                        .warn("Skewscope's key recorder leaves out Spark Connect's sessions before Spark 4.");
            }
            return false;
        }
        String stream = spark.getLocalProperty("sql.streaming.queryId");
        String batch = spark.getLocalProperty("streaming.sql.batchId");
        if (stream == null || batch == null) {
            return stream == null;
        }
        long number = 1 + Long.parseLong(batch) - firstBatches.computeIfAbsent(stream, any -> Long.parseLong(batch));
        return number <= LAST_BATCH && Long.bitCount(number) == 1;
    }
}
