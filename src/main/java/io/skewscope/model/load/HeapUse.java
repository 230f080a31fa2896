package io.skewscope.model.load;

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

    public long bytesFor(double records) {
        return BASE_BYTES + Math.round(ROOM * bytesPerRecord * records);
    }

    /** A reducer that holds nothing fits any heap. */
    public boolean fits(long neededBytes) {
        return bytesPerRecord == 0 || neededBytes <= limitBytes;
    }

    /** Returns a heap that would hold so much, in whole multiples of 128 MiB. */
    public static long mebibytesToHold(long neededBytes) {
        return 128 * (long) Math.ceil(MARGIN * (double) neededBytes / (128 << 20));
    }
}
