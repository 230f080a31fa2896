package io.skewscope.command;

import io.skewscope.model.time.Rate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The user's options for the cluster's speed. Options that were not given are null. */
public record TimeRequest(
        SlotsRequest slots, @Nullable Rate rate, @Nullable Double overheadSeconds, List<String> calibrationDumps) {}
