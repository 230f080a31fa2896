package io.skewscope.report.findings;

import io.skewscope.base.text.Figures;
import io.skewscope.key.KeyLabel;
import io.skewscope.model.load.HeapUse;
import org.jspecify.annotations.Nullable;

/** Puts into words a group that does not fit its reducer's heap. */
final class MemoryWords {
    /** Hadoop gives a task's heap this share of its container. */
    private static final double HEAP_SHARE = 0.8;

    private MemoryWords() {}

    static Explanation of(@Nullable KeyLabel key, long neededBytes, HeapUse heap) {
        long enough = HeapUse.mebibytesToHold(neededBytes);
        return new Explanation(
                (key == null ? "The largest group" : "Key " + key.quoted()) + " needs about "
                        + Figures.binarySize((double) neededBytes) + " of heap, and the reducers have "
                        + Figures.binarySize((double) heap.limitBytes())
                        + (heap.isSet() ? "." : " by Hadoop's default."),
                "-D mapreduce.reduce.java.opts=-Xmx" + enough + "m -D mapreduce.reduce.memory.mb="
                        + Math.round(enough / HEAP_SHARE) + " would hold it.");
    }
}
