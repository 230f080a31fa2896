package io.skewscope.history.read;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.skewscope.model.load.TaskMetrics;
import io.skewscope.model.time.Attempt;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Stores tasks that have at most one attempt as rows of numbers, so that a million of them fit a small heap. */
final class PackedTasks {
    private static final int PAGE_TASKS = 1024;
    private static final int FIELDS = 8;
    private static final long UNKNOWN = -1;

    private final Map<Integer, long[]> pages = new HashMap<>();
    private final BitSet present = new BitSet();
    private final List<String> hosts = new ArrayList<>();
    private final Map<String, Integer> hostNumbers = new HashMap<>();

    int end() {
        return present.length();
    }

    /** Stores a task, which must have succeeded. Only the times and the host of its attempt are kept. */
    void put(int partition, TaskBuilder task) {
        TaskMetrics counters = task.counters;
        AttemptBuilder attempt = task.attempts.isEmpty() ? new AttemptBuilder(0) : task.attempts.get(0);
        LongBuffer row = LongBuffer.wrap(
                pages.computeIfAbsent(partition / PAGE_TASKS, any -> new long[PAGE_TASKS * FIELDS]),
                partition % PAGE_TASKS * FIELDS,
                FIELDS);
        for (Long figure : new @Nullable Long[] {
            counters.records(), counters.keys(), counters.bytes(), counters.spilledRecords(), counters.outputRows()
        }) {
            row.put(requireNonNullElse(figure, UNKNOWN));
        }
        row.put(Double.doubleToLongBits(attempt.start)).put(Double.doubleToLongBits(attempt.finish));
        row.put(
                attempt.host == null
                        ? UNKNOWN
                        : hostNumbers.computeIfAbsent(attempt.host, host -> {
                            hosts.add(host);
                            return hosts.size() - 1;
                        }));
        present.set(partition);
    }

    /** Returns a copy of the partition's task, or null if none is stored. */
    @Nullable
    TaskBuilder get(int partition) {
        if (!present.get(partition)) {
            return null;
        }
        LongBuffer row = LongBuffer.wrap(
                requireNonNull(pages.get(partition / PAGE_TASKS)), partition % PAGE_TASKS * FIELDS, FIELDS);
        TaskBuilder task = new TaskBuilder();
        task.succeeded = true;
        task.counters = TaskMetrics.ofCounters(known(row), known(row), known(row), known(row))
                .withOutputRows(known(row));
        double start = Double.longBitsToDouble(row.get());
        if (start >= 0) {
            AttemptBuilder attempt = task.attempt(0);
            attempt.start = start;
            attempt.end(Attempt.Outcome.SUCCEEDED, Double.longBitsToDouble(row.get()));
            Long host = known(row);
            attempt.host = host == null ? null : hosts.get(host.intValue());
        }
        return task;
    }

    void remove(int partition) {
        present.clear(partition);
    }

    private static @Nullable Long known(LongBuffer row) {
        long figure = row.get();
        return figure == UNKNOWN ? null : figure;
    }
}
