package io.skewscope.command.result;

import io.skewscope.advice.diagnose.Remark;
import io.skewscope.advice.remedy.RemedyKind;
import io.skewscope.base.error.Message;
import io.skewscope.base.error.Warning;
import io.skewscope.engine.Engine;
import io.skewscope.engine.partition.PartitionFailure;
import io.skewscope.job.Origin;
import io.skewscope.key.KeyLabel;
import io.skewscope.model.load.HeapUse;

/** A warning about how far a command's result can be trusted, or about what the command could not do. */
public sealed interface Caveat extends Warning {
    enum Limitation implements Caveat {
        NOISE_MAY_BE_FIXED,

        COMBINER_NEEDS_MAPS,
        HOT_ON_OTHER_SIDE,
        NULLS_ARE_FILTERED,
        OTHER_SIDE_HAS_NO_SIZE,
        ONE_SLOT,
        NOTHING_TO_PROVE,
        STATE_IS_UNKNOWN,
        ONE_FILE_WAS_IN_ORDER,
        HOT_ON_UNPRESERVED_SIDE,
        EVEN_SPREAD_ASSUMED,
        SAMPLE_FAVOURS_FEW,
        FILE_FIXES_COUNT,
        RENUMBERED_NOT_REPLAYED,
        NOTHING_TO_REPLAY,
        NO_KEYS_TO_REPLAY,
        COUNT_IS_UNKNOWN,
        REPLAY_IS_UNCHECKED,
        BATCHES_NOT_REPLAYED,
        MATCHED_BY_SIZE
    }

    record UndeclaredNull(KeyLabel key) implements Caveat {}

    record SplitsKeys(String partitioner) implements Caveat {}

    record NotSurveyed(Message why) implements Caveat {}

    record PinnedKeyAbsent(KeyLabel key) implements Caveat {}

    record Adaptive(Remark.Adaptive remark) implements Caveat {}

    /** Setting the number of reducers changes the engine's hash, so the simulation used the hash that then applies. */
    record SimulatedWithOtherHash(String hash) implements Caveat {}

    record FailingCounts(int counts, int first, PartitionFailure failure) implements Caveat {}

    record ReducersTooLarge(int maxReducers) implements Caveat {}

    record NoCountFits(KeyLabel key, long neededBytes, HeapUse heap) implements Caveat {}

    record Unwritable(RemedyKind remedy, Message why) implements Caveat {}

    record SearchStopped(int counts) implements Caveat {}

    record ReplayDiffers(int matching, int compared, Engine engine, Origin keysFrom, boolean ofQuery)
            implements Caveat {}
}
