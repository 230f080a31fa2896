package io.skewscope.job.cluster;

import io.skewscope.input.row.ReadSummary;
import io.skewscope.key.KeySchema;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What a map task found besides keys.
 *
 * @param summary null if the task met bad input, in which case the client reads the split again to report the error
 */
record SplitReport(
        String path,
        long start,
        long end,
        @Nullable KeySchema schema,
        @Nullable ReadSummary summary,
        boolean sawOpenQuote)
        implements Serializable {}
