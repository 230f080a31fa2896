package io.skewscope.model.time;

/**
 * Starts each task on the first free slot, in the order given, as Hadoop starts reducers. Order matters: on two slots,
 * tasks of 2, 2 and 4 end at 6, and tasks of 4, 2 and 2 end at 4.
 */
public final class Slots {
    /** When each slot is next free, as a binary heap. */
    private final double[] freeAt;

    private final boolean enough;
    private double makespan;

    public Slots(int slots, int tasks) {
        enough = slots >= tasks;
        freeAt = new double[enough ? 0 : slots];
    }

    /** Schedules a task of the given length, and returns its start time. */
    public double run(double seconds) {
        double start = enough ? 0 : freeAt[0];
        double finish = start + seconds;
        makespan = Math.max(makespan, finish);
        if (enough) {
            return start;
        }
        int hole = 0;
        for (int child = 1; child < freeAt.length; child = 2 * hole + 1) {
            child += child + 1 < freeAt.length && freeAt[child + 1] < freeAt[child] ? 1 : 0;
            if (freeAt[child] >= finish) {
                break;
            }
            freeAt[hole] = freeAt[child];
            hole = child;
        }
        freeAt[hole] = finish;
        return start;
    }

    public double makespan() {
        return makespan;
    }
}
