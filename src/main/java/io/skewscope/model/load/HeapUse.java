package io.skewscope.model.load;

import io.skewscope.base.text.Figures;
import io.skewscope.key.KeyLabel;
import org.jspecify.annotations.Nullable;

/**
 * How much of its heap a reducer needs for one group.
 *
 * @param bytesPerRecord what the reducer holds on to for each of the group's records
 * @param limitBytes the heap that the job's reducers have
 * @param isSet whether the job or the cluster sets that heap, rather than leaving it to Hadoop's default
 */
public record HeapUse(double bytesPerRecord, long limitBytes, boolean isSet) {
    /** What a task holds whatever its group: Hadoop's classes, its configuration and its buffers. */
    private static final long BASE_BYTES = 12 << 20;

    /** The collector needs this much room for what is live. */
    private static final double ROOM = 1.05;

    /** A suggested heap is this many times the need, since the need is an estimate. */
    private static final double MARGIN = 1.5;

    /** Hadoop gives a task's heap this share of its container. */
    private static final double HEAP_SHARE = 0.8;

    public long bytesFor(double records) {
        return BASE_BYTES + Math.round(ROOM * bytesPerRecord * records);
    }

    /** A reducer that holds nothing fits any heap. */
    public boolean fits(long neededBytes) {
        return bytesPerRecord == 0 || neededBytes <= limitBytes;
    }

    /** Says that a group needs more than this heap. The key is null if it is too long to keep. */
    public String shortfall(@Nullable KeyLabel key, long neededBytes) {
        return (key == null ? "The largest group" : "Key " + key.quoted()) + " needs about "
                + Figures.binarySize((double) neededBytes) + " of heap, and the reducers have "
                + Figures.binarySize((double) limitBytes) + (isSet ? "." : " by Hadoop's default.");
    }

    /** Names a heap that would hold so much, in whole multiples of 128 MiB. */
    public static String settingsToHold(long neededBytes) {
        long mebibytes = 128 * (long) Math.ceil(MARGIN * (double) neededBytes / (128 << 20));
        return "-D mapreduce.reduce.java.opts=-Xmx" + mebibytes + "m -D mapreduce.reduce.memory.mb="
                + Math.round(mebibytes / HEAP_SHARE) + " would hold it.";
    }
}
