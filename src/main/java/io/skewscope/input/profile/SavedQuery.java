package io.skewscope.input.profile;

import io.skewscope.key.KeySchema;
import io.skewscope.key.Totals;
import io.skewscope.key.TypeName;
import java.util.List;

/** A query's stage with its keys, which are always few enough to fit in the heap. */
public record SavedQuery(SavedStage stage, List<StageKey> keys) {
    public long records() {
        return keys.stream().mapToLong(StageKey::allRecords).sum();
    }

    public long distinctKeys() {
        return keys.stream().mapToLong(StageKey::keys).sum();
    }

    public ProfileHeader header() {
        KeySchema schema = new KeySchema(
                stage.sides().get(0).expressions(),
                stage.types().stream().map(TypeName::parse).toList(),
                List.of(),
                true);
        return new ProfileHeader(
                schema,
                distinctKeys(),
                new Totals(
                        records(), keys.stream().mapToLong(StageKey::allBytes).sum(), true, 0, 0),
                null,
                this);
    }
}
