package io.skewscope.input.profile;

import io.skewscope.key.KeySchema;
import io.skewscope.key.Totals;
import io.skewscope.key.TypeName;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One of Spark's stages as a profile of format 3 holds it. The components' names are that format, which {@code docs/profiles.md} gives. */
public record SavedQuery(Header stage, List<Line> keys) {
    public record Header(
            int id,
            @Nullable String sparkVersion,
            int partitions,
            List<String> types,
            List<Side> sides,
            @Nullable String join,
            boolean outputIsBound,
            boolean keepsKeysTogether,
            int bundles,
            double compression,
            Map<String, String> settings,
            Shape shape) {}

    public record Shape(
            String kind,
            @Nullable String splitRule,
            long scannedRows,
            @Nullable Double sketchError) {
        /** The shape of a stage whose profile has none. */
        static final Shape UNSTATED = new Shape("by-key", null, 0, null);
    }

    public record Side(
            @Nullable String table,
            List<String> expressions,
            List<String> keySql,
            List<String> columns,
            int maps,
            @Nullable String aggregates,
            boolean followsShuffle) {}

    public record Line(
            List<@Nullable String> key, int hash, long keys, List<Long> records, List<Long> bytes, double outputRows) {}

    public ProfileHeader header() {
        KeySchema schema = new KeySchema(
                stage.sides.get(0).expressions,
                stage.types.stream().map(TypeName::parse).toList(),
                List.of(),
                true);
        return new ProfileHeader(
                schema,
                keys.stream().mapToLong(Line::keys).sum(),
                new Totals(sum(Line::records), sum(Line::bytes), true, 0, 0),
                null,
                this);
    }

    private long sum(Function<Line, List<Long>> figures) {
        return keys.stream()
                .flatMap(key -> figures.apply(key).stream())
                .mapToLong(Long::longValue)
                .sum();
    }
}
