package io.skewscope.job.jar.sample;

import io.skewscope.key.Key;
import io.skewscope.key.count.PlacedCounts;
import io.skewscope.key.count.PlacedKey;
import java.nio.file.Path;
import java.util.List;

/** The {@link RecordLog}s of a job's maps, which share one budget of disk. */
public final class RecordLogs {
    private static final long BUDGET_BYTES = 48 << 20;
    private static final long LEAST_QUOTA_BYTES = 16 << 10;

    private final Path folder;
    private final List<Integer> maps;

    /** The serialized key that has the most records, which is empty until the maps have been counted. */
    private Key heaviestKey = Key.EMPTY;

    private long heaviestRecords;

    /** If {@code maps} is empty, nothing is logged. */
    public RecordLogs(Path folder, List<Integer> maps) {
        this.folder = folder;
        this.maps = maps;
    }

    public RecordLog of(int map) {
        return new RecordLog(
                folder.resolve("records-" + map),
                maps.isEmpty() ? 0 : Math.max(LEAST_QUOTA_BYTES, BUDGET_BYTES / maps.size()));
    }

    List<Integer> maps() {
        return maps;
    }

    public void noteHeaviest(PlacedCounts counts) {
        if (!maps.isEmpty()) {
            counts.forEach((key, partition, records, valueBytes) -> {
                if (partition != PlacedKey.BEFORE_COMBINING
                        && (records > heaviestRecords
                                || (records == heaviestRecords && key.compareTo(heaviestKey) < 0))) {
                    heaviestKey = key.copy();
                    heaviestRecords = records;
                }
            });
        }
    }

    Key heaviestKey() {
        return heaviestKey;
    }

    long heaviestRecords() {
        return heaviestRecords;
    }
}
