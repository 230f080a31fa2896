package io.skewscope.history.spark;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.history.read.JsonStreams;
import io.skewscope.model.load.LazyLists;
import io.skewscope.model.plan.RecordedShuffle;
import io.skewscope.spark.plan.StageWork;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collects the key recorder's events, by the map stage that each is of. */
final class Recordings {
    static final String EVENT = "io.skewscope.spark.RecordedKeys";
    static final String FIELD = "shuffle";

    private static final int VERSION = 1;

    /** What an event has in place of the type of a column whose values it does not hold in full. */
    private static final Set<String> WITHHELD = Set.of("hidden values", "cut values");

    private final Map<Integer, RecordedShuffle> ofStage = new HashMap<>();

    /** Passes over an event of a later version, or a damaged one. Its stage is then said to be unrecorded. */
    void add(JsonNode json) {
        RecordedShuffle shuffle = new RecordedShuffle(
                operation(json.path("operation")),
                json.path("types")
                        .valueStream()
                        .map(JsonNode::asText)
                        .map(type -> new RecordedShuffle.Column(type, WITHHELD.contains(type)))
                        .toList(),
                json.path("distinctKeys").asLong(),
                numbers(json.path("records")),
                numbers(json.path("bytes")),
                json.path("keys").valueStream().map(Recordings::key).toList(),
                0);
        if (json.path("version").asInt() == VERSION && isSound(shuffle)) {
            ofStage.put(json.path("mapStage").asInt(), shuffle);
        }
    }

    /** Returns null for an event without a sound one, and the logged plan then tells. */
    private static @Nullable StageWork operation(JsonNode json) {
        return JsonStreams.bound(json, StageWork.class)
                .filter(work -> work.partitioning != null
                        && work.origins != null
                        && !work.origins.contains(null)
                        && work.aggregates != null
                        && work.aggregates.size() == work.origins.size())
                .orElse(null);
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
        return !shuffle.columns().isEmpty()
                && !shuffle.records().isEmpty()
                && shuffle.records().size() == shuffle.bytes().size()
                && Stream.concat(shuffle.records().stream(), shuffle.bytes().stream())
                        .allMatch(figure -> figure >= 0)
                && shuffle.keys().stream()
                        .allMatch(
                                key -> key.columns().size() == shuffle.columns().size()
                                        && key.records() > 0
                                        && key.bytes() > 0);
    }

    Optional<RecordedShuffle> of(int mapStage) {
        return Optional.ofNullable(ofStage.get(mapStage));
    }
}
