package io.skewscope.diagnose;

import io.skewscope.keys.KeyFormat;
import io.skewscope.load.CostModel;
import io.skewscope.load.Loads;
import io.skewscope.load.Shuffle;
import org.jspecify.annotations.Nullable;

/**
 * What is known of the keys behind the loads.
 *
 * @param cost null for a real run, whose keys' times are not known
 */
public record KeyEvidence(
        Loads loads,
        KeyFormat format,
        long distinctKeys,
        Shuffle shuffle,
        @Nullable CostModel cost) {}
