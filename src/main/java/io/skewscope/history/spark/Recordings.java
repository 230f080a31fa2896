package io.skewscope.history.spark;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.model.load.LazyLists;
import io.skewscope.model.plan.RecordedShuffle;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collects the key recorder's events, by the map stage that each is of. */
final class Recordings {
    static final String EVENT = "io.skewscope.spark.RecordedKeys";
    static final String FIELD = "shuffle";

    private static final int VERSION = 1;

    private final Map<Integer, RecordedShuffle> ofStage = new HashMap<>();

    /** Passes over an event of a later version, or a damaged one. Its stage is then said to be unrecorded. */
    void add(JsonNode json) {
        RecordedShuffle shuffle = new RecordedShuffle(
                json.path("types").valueStream().map(JsonNode::asText).toList(),
                json.path("distinctKeys").asLong(),
                numbers(json.path("records")),
                numbers(json.path("bytes")),
                json.path("keys").valueStream().map(Recordings::key).toList(),
                0);
        if (json.path("version").asInt() == VERSION && isSound(shuffle)) {
            ofStage.put(json.path("mapStage").asInt(), shuffle);
        }
    }

    private static List<Long> numbers(JsonNode array) {
        long[] numbers = array.valueStream().mapToLong(JsonNode::asLong).toArray();
        return LazyLists.list(numbers.length, at -> numbers[at]);
    }

    private static RecordedShuffle.HeavyKey key(JsonNode json) {
        List<@Nullable String> columns = new ArrayList<>();
        json.path("columns").forEach(cell -> columns.add(cell.textValue()));
        return new RecordedShuffle.HeavyKey(
                columns,
                json.path("hash").asInt(),
                json.path("records").asLong(),
                json.path("bytes").asLong(),
                json.path("mostMissed").asLong());
    }

    private static boolean isSound(RecordedShuffle shuffle) {
        return !shuffle.types().isEmpty()
                && !shuffle.records().isEmpty()
                && shuffle.records().size() == shuffle.bytes().size()
                && Stream.concat(shuffle.records().stream(), shuffle.bytes().stream())
                        .allMatch(figure -> figure >= 0)
                && shuffle.keys().stream()
                        .allMatch(key ->
                                key.columns().size() == shuffle.types().size() && key.records() > 0 && key.bytes() > 0);
    }

    Optional<RecordedShuffle> of(int mapStage) {
        return Optional.ofNullable(ofStage.get(mapStage));
    }
}
