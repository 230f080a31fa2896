package io.skewscope.input.profile;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.skewscope.base.error.UserException;
import io.skewscope.base.text.Printable;
import io.skewscope.key.KeySchema;
import io.skewscope.key.SeenTypes;
import io.skewscope.key.Totals;
import io.skewscope.key.TypeName;
import java.io.IOException;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** Reads and checks a profile's first line. */
final class HeaderReader {
    /** The fields of a job that may be null or absent. */
    private static final List<String> OPTIONAL =
            List.of("reducer", "reducerMerges", "merging", "copiedMapper", "reducerState");

    private HeaderReader() {}

    static JsonNode versioned(byte[] line, String name) {
        try {
            JsonNode json = new ObjectMapper().readTree(line);
            JsonNode version = json.path("formatVersion");
            if (!version.isInt()
                    || version.asInt() < ProfileHeader.FORMAT_VERSION
                    || version.asInt() > ProfileHeader.QUERY_FORMAT_VERSION) {
                throw new UserException(name + ":1: the profile's format version is "
                        + Printable.escaped(version.toString()) + ", and this release reads versions up to "
                        + ProfileHeader.QUERY_FORMAT_VERSION + ". Upgrade Skewscope.");
            }
            return json;
        } catch (IOException e) {
            throw damagedHeader(name, e);
        }
    }

    static ProfileHeader header(JsonNode json, String name) {
        try {
            List<TypeName> types =
                    names(json, "keyTypes").stream().map(TypeName::parse).toList();
            KeySchema schema = new KeySchema(
                    names(json, "keyColumns"),
                    types,
                    names(json, "columnTypes"),
                    json.path("realNulls").asBoolean());
            ProfileTable.require(!types.isEmpty()
                    && types.size() == schema.columns().size()
                    && (schema.columnTypes().isEmpty() || schema.columnTypes().size() == types.size()));
            Long dataBytes = json.path("dataBytes").isNull() ? null : whole(json, "dataBytes");
            return new ProfileHeader(
                    schema,
                    whole(json, "distinctKeys"),
                    new Totals(
                            whole(json, "totalRecords"),
                            dataBytes,
                            true,
                            whole(json, "skippedRows"),
                            whole(json, "emptyRows"),
                            SeenTypes.of(names(json, "inferredTypes"))),
                    json.path("formatVersion").asInt() == ProfileHeader.JOB_FORMAT_VERSION
                            ? job(json.path("job"))
                            : null);
        } catch (IOException | IllegalArgumentException e) {
            throw damagedHeader(name, e);
        }
    }

    private static SavedJob job(JsonNode json) throws IOException {
        ProfileTable.require(json.isObject());
        ObjectNode fields = json.deepCopy();
        ProfileTable.require(
                Stream.concat(fields.propertyStream(), fields.path("run").propertyStream())
                        .noneMatch(field -> field.getValue().isNull() && !OPTIONAL.contains(field.getKey())));
        OPTIONAL.forEach(field -> fields.putIfAbsent(field, fields.nullNode()));
        SavedJob job = strictMapper().treeToValue(fields, SavedJob.class);
        TimedReducer timed = job.reducer();
        ProfileTable.require(timed == null
                || (timed.points() != null
                        && timed.exponent() >= 1
                        && DoubleStream.of(
                                        timed.startSeconds(),
                                        timed.groupSeconds(),
                                        timed.recordSeconds(),
                                        timed.growthSeconds())
                                .allMatch(seconds -> seconds >= 0)
                        && timed.recordSeconds() + timed.growthSeconds() > 0));
        MapRun run = job.run();
        ProfileTable.require(run.reducers() >= 0
                && run.scale() >= 1
                && Stream.of(job.groups(), run.shuffleBytes())
                        .allMatch(each -> each.isEmpty() || each.size() == run.reducers()));
        return job;
    }

    private static UserException damagedHeader(String name, Exception cause) {
        return new UserException(name + ":1: the profile's header is cut or damaged." + ProfileTable.REMAKE, cause);
    }

    /** Returns a mapper that rejects missing fields but ignores unknown ones, which a later release may add. */
    static ObjectMapper strictMapper() {
        return new ObjectMapper()
                .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES);
    }

    private static List<String> names(JsonNode json, String field) {
        return json.path(field).valueStream().map(JsonNode::asText).toList();
    }

    private static long whole(JsonNode json, String field) throws IOException {
        JsonNode number = json.path(field);
        ProfileTable.require(number.isIntegralNumber() && number.canConvertToLong() && number.asLong() >= 0);
        return number.asLong();
    }
}
