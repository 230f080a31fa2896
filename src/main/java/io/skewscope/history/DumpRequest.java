package io.skewscope.history;

import io.skewscope.history.read.StageChoice;
import io.skewscope.model.load.LoadUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Says which run to read and how to measure it. Each nullable field is null if the user did not choose it.
 *
 * @param reducers the number of reducers, for a dump that lacks it
 */
public record DumpRequest(
        List<String> paths,
        @Nullable String job,
        StageChoice stage,
        @Nullable LoadUnit unit,
        @Nullable Integer slots,
        @Nullable Integer reducers) {}
