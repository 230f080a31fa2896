package io.skewscope.history;

import io.skewscope.model.load.LoadUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Says which run to read and how to measure it. Each nullable field is null if the user did not choose it. */
public record DumpRequest(
        List<String> paths,
        @Nullable String job,
        @Nullable String stage,
        @Nullable LoadUnit unit,
        @Nullable Integer slots) {}
