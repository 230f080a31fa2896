package io.skewscope.spark;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.jspecify.annotations.Nullable;

/** The event for one shuffle, which Spark writes to its log as JSON. {@code history.spark.Recordings} reads it. */
public final class RecordedKeys implements SparkListenerEvent {
    private static final int MOST_KEYS = 200;
    private static final int MOST_KEY_CHARS = 20_000;

    /** A key with fewer records and bytes than these is never written, however small its shuffle. */
    private static final int LEAST_RECORDS = 50, LEAST_BYTES = 16 << 10;

    public Map<String, @Nullable Object> shuffle = new LinkedHashMap<>();

    static RecordedKeys of(int mapStage, ShuffleKeys keys, ShuffleCounts counts) {
        KeySketch sketch = counts.keys;
        List<String> types = new ArrayList<>(keys.types());
        List<Map<String, Object>> listed = new ArrayList<>();
        int chars = 0;
        for (int entry : heaviest(counts)) {
            List<@Nullable String> columns = new ArrayList<>();
            for (String cell : Objects.requireNonNull(sketch.name(entry))) {
                int at = columns.size();
                boolean isCut =
                        cell != null && cell.length() > ShuffleKeys.MOST_CHARS && cell.endsWith(ShuffleKeys.CUT);
                boolean isTagged = isCut || (cell != null && keys.isHidden(at));
                // A type that Skewscope does not know keeps it from writing such a key into code.
                types.set(at, keys.isHidden(at) ? "hidden values" : isCut ? "cut values" : types.get(at));
                columns.add(isTagged ? cell + ShuffleKeys.tag(sketch.fingerprint(entry)) : cell);
                chars += cell == null ? 0 : cell.length();
            }
            Map<String, Object> key = new LinkedHashMap<>();
            key.put("columns", columns);
            // A short value could be found from its hash, so a hidden key has only its partition.
            key.put("hash", keys.hidesAny() ? Math.floorMod(sketch.hash(entry), keys.partitions) : sketch.hash(entry));
            key.put("records", sketch.records(entry));
            key.put("bytes", sketch.bytes(entry));
            key.put("mostMissed", sketch.mostMissed(entry));
            listed.add(key);
            if (chars > MOST_KEY_CHARS) {
                break;
            }
        }
        RecordedKeys event = new RecordedKeys();
        event.shuffle.put("version", 1);
        event.shuffle.put("mapStage", mapStage);
        event.shuffle.put("operation", keys.reader);
        event.shuffle.put("types", types);
        event.shuffle.put("distinctKeys", counts.distinctKeys());
        event.shuffle.put("records", counts.records);
        event.shuffle.put("bytes", counts.bytes);
        event.shuffle.put("keys", listed);
        return event;
    }

    private static int[] heaviest(ShuffleCounts counts) {
        KeySketch sketch = counts.keys;
        return IntStream.range(0, sketch.size())
                .filter(entry -> sketch.name(entry) != null && counts.isHeavy(entry))
                .filter(entry -> sketch.records(entry) >= LEAST_RECORDS || sketch.bytes(entry) >= LEAST_BYTES)
                .boxed()
                .sorted(Comparator.comparingDouble(entry -> -counts.share(entry)))
                .limit(MOST_KEYS)
                .mapToInt(Integer::intValue)
                .toArray();
    }
}
