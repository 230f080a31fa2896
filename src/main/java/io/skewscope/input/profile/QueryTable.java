package io.skewscope.input.profile;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.skewscope.base.error.UserException;
import io.skewscope.base.io.Content;
import io.skewscope.base.text.TypedNumbers;
import io.skewscope.input.row.Chunk;
import io.skewscope.input.row.Table;
import io.skewscope.key.KeySchema;
import java.io.IOException;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The profile of a query. It is read whole, and has no rows to map. */
public record QueryTable(SavedQuery query) implements Table {
    static QueryTable read(Content content, JsonNode header) {
        ObjectMapper mapper = HeaderReader.strictMapper();
        try (content) {
            ObjectNode fields = header.path("query").deepCopy();
            fields.putIfAbsent("shape", mapper.valueToTree(SavedQuery.Shape.UNSTATED));
            fields.withObjectProperty("shape").putIfAbsent("sketchError", fields.nullNode());
            SavedQuery.Header stage = mapper.treeToValue(fields, SavedQuery.Header.class);
            ProfileTable.require(stage != null
                    && stage.partitions() > 0
                    && stage.bundles() > 0
                    && stage.compression() > 0
                    && !stage.sides().isEmpty()
                    && !stage.types().isEmpty());
            SavedQuery query = new SavedQuery(
                    stage,
                    mapper.readerFor(SavedQuery.Line.class)
                            .<SavedQuery.Line>readValues(content.stream())
                            .readAll());
            for (SavedQuery.Line key : query.keys()) {
                ProfileTable.require((key.key().isEmpty()
                                || key.key().size() == stage.types().size())
                        && Stream.of(key.records(), key.bytes())
                                .allMatch(sides -> sides.size() == stage.sides().size()
                                        && sides.stream()
                                                .allMatch(figure -> figure >= 0 && figure <= TypedNumbers.MAX_WHOLE)));
            }
            ProfileTable.require(query.header().totals().records()
                            == header.path("totalRecords").asLong()
                    && query.header().distinctKeys()
                            == header.path("distinctKeys").asLong());
            Checksum.verify(content.source().name(), header, Checksum.of(query.keys()));
            return new QueryTable(query);
        } catch (UserException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            throw new UserException(
                    content.source().name() + ": the profile is cut or damaged." + ProfileTable.REMAKE, e);
        }
    }

    @Override
    public KeySchema schema() {
        return query.header().schema();
    }

    @Override
    public @Nullable Batch next(Chunk buffer) {
        return null;
    }

    @Override
    public LongFunction<String> places() {
        return Long::toString;
    }

    @Override
    public void close() {}
}
