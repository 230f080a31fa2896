package io.skewscope.history;

import io.skewscope.history.run.JobRun;
import io.skewscope.history.run.StageChoice;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Says which run to read and how to measure it. {@code job} is null if the user did not choose one. */
public record DumpRequest(List<String> paths, @Nullable String job, StageChoice stage, JobRun.Measuring measuring) {}
