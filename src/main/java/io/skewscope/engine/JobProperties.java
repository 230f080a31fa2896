package io.skewscope.engine;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.base.error.Argument;
import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.error.Warning;
import io.skewscope.base.text.Figures;
import io.skewscope.base.text.Printable;
import io.skewscope.engine.partition.PartitionerFactory;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.hadoop.mapred.JobConf;
import org.jspecify.annotations.Nullable;

/**
 * A job's properties, as Hadoop's own configuration gives them: under old names or new, with {@code ${...}} filled in.
 * This class records which of the user's properties were read. It does not load Hadoop if there are no properties.
 */
public final class JobProperties {
    public static final String REDUCES = "mapreduce.job.reduces";
    static final String SHUFFLE_PARTITIONS = "spark.sql.shuffle.partitions";
    static final String INITIAL_PARTITIONS = "spark.sql.adaptive.coalescePartitions.initialPartitionNum";
    public static final String PARTITIONER_CLASS = "mapreduce.job.partitioner.class";
    public static final String MAP_KEY_CLASS = "mapreduce.map.output.key.class";
    public static final String OUTPUT_KEY_CLASS = "mapreduce.job.output.key.class";
    public static final String PARTITION_FILE = "mapreduce.totalorderpartitioner.path";
    public static final String KEY_FIELD_OPTIONS = "mapreduce.partition.keypartitioner.options";
    public static final String KEY_FIELD_SEPARATOR = "mapreduce.map.output.key.field.separator";
    public static final String LEFT_OFFSET = "mapreduce.partition.binarypartitioner.left.offset";
    public static final String RIGHT_OFFSET = "mapreduce.partition.binarypartitioner.right.offset";

    /**
     * Maps names that Hadoop keeps apart but that are synonyms here: the old API's partitioner, and Spark's partition
     * count.
     */
    private static final Map<String, String> SAME_MEANING = Map.of(
            "mapred.partitioner.class", PARTITIONER_CLASS, SHUFFLE_PARTITIONS, REDUCES, INITIAL_PARTITIONS, REDUCES);

    private static final Map<String, String> READ_BY = Map.of(
            KEY_FIELD_OPTIONS,
            "key-field",
            KEY_FIELD_SEPARATOR,
            "key-field",
            LEFT_OFFSET,
            "binary",
            RIGHT_OFFSET,
            "binary");

    private static final List<String> FOR_FILE_SYSTEMS = List.of("fs.", "dfs.", "hadoop.", "ipc.", "io.");

    private final Map<String, String> asGiven = new LinkedHashMap<>();
    private final Set<String> typed;
    private final Set<String> read;
    private final @Nullable Values values;
    private @Nullable Warning assumedCount;

    /** Combines a run's configuration with the properties that the user typed, which take precedence. */
    public JobProperties(Map<String, String> fromRun, Map<String, String> typed) {
        this(fromRun, typed, ConcurrentHashMap.newKeySet());
    }

    private JobProperties(Map<String, String> fromRun, Map<String, String> typed, Set<String> read) {
        this.read = read;
        this.typed = typed.keySet();
        asGiven.putAll(fromRun);
        asGiven.keySet().removeAll(this.typed);
        asGiven.putAll(typed);
        values = asGiven.isEmpty() ? null : new Values(asGiven);
    }

    /** Keeps Hadoop's classes out of the enclosing class, so that they load only when needed. */
    private static final class Values {
        /** This is a {@code JobConf} because that class knows MapReduce's deprecated property names. */
        final JobConf configuration = new JobConf(false);

        Values(Map<String, String> properties) {
            properties.forEach((name, value) -> configuration.set(SAME_MEANING.getOrDefault(name, name), value));
            // Where both of Spark's settings are given, this one decides.
            Optional.ofNullable(properties.get(INITIAL_PARTITIONS)).ifPresent(value -> {
                configuration.set(REDUCES, value);
                configuration.set(INITIAL_PARTITIONS, value);
            });
        }

        /** Returns all names of a property. Hadoop reveals them by setting a property under each of its names. */
        static Set<String> namesOf(String name) {
            Set<String> names = new HashSet<>(Set.of(name));
            new Values(Map.of(name, "")).configuration.forEach(property -> names.add(property.getKey()));
            return names;
        }
    }

    /** Returns properties with other values. Reading one of them also marks that name as read in this object. */
    public JobProperties over(Map<String, String> others) {
        return new JobProperties(others, Map.of(), read);
    }

    public JobProperties withTyped(Map<String, String> others) {
        return new JobProperties(asGiven, others, read);
    }

    public Set<String> namesRead() {
        return read;
    }

    public Optional<String> get(String name) {
        markRead(name);
        return peek(name);
    }

    /** Returns a property's value without marking the property as read. */
    public Optional<String> peek(String name) {
        if (values == null) {
            return Optional.empty();
        }
        // A property that this value refers to has an effect too, so it is marked as read.
        String raw = requireNonNullElse(values.configuration.getRaw(name), "");
        typed.stream().filter(other -> raw.contains("${" + other + "}")).forEach(this::markRead);
        try {
            return Optional.ofNullable(values.configuration.get(name));
        } catch (IllegalStateException e) {
            throw new UserException(
                    Message.of("%s %s: its ${...} refer to each other without end. Fix them.", Setting.PROPERTY, name),
                    e);
        }
    }

    public OptionalInt getInt(String name) {
        Optional<String> value = get(name);
        try {
            return value.isPresent()
                    ? OptionalInt.of(Integer.parseInt(value.get().strip()))
                    : OptionalInt.empty();
        } catch (NumberFormatException e) {
            throw new UserException(
                    Message.of(
                            "%s %s: %s is not a whole number. Correct it.",
                            Setting.PROPERTY, name, Printable.quoted(value.orElseThrow())),
                    e);
        }
    }

    public void markRead(String name) {
        read.add(name);
    }

    private boolean wasRead(String name) {
        return !Collections.disjoint(Values.namesOf(name), read);
    }

    /** Returns the number of reducers that the user asked for, or else the job's own, or else the engine's usual one. */
    public int reducers(@Nullable Integer asked, Engine engine) {
        OptionalInt known = asked != null ? OptionalInt.of(asked) : getInt(REDUCES);
        int count = known.orElse(engine.usualCount());
        if (count < 0 || count > PartitionerFactory.MAX_REDUCERS) {
            throw new UserException(
                    "%s reducers is outside the limit of 0 to 1,000,000. Change %s.",
                    Figures.exact(count), Setting.REDUCERS);
        }
        assumedCount = known.isPresent()
                ? null
                : Warning.of(
                        "%s are assumed. Where keys fall depends on that number, so pass the job's own with %s.",
                        Figures.count(count, engine.unit()), Setting.REDUCERS);
        return count;
    }

    /** Returns whether {@link #reducers} had to assume the number. */
    public boolean assumedCount() {
        return assumedCount != null;
    }

    /** Returns the run's own partitioner settings that were read, except those that have a command-line option. */
    public List<Argument> readFromRun() {
        Set<String> optionsOwn = Set.of(REDUCES, PARTITIONER_CLASS, MAP_KEY_CLASS, OUTPUT_KEY_CLASS);
        return new TreeMap<>(asGiven)
                .entrySet().stream()
                        .filter(property -> !typed.contains(property.getKey())
                                && wasRead(property.getKey())
                                && Collections.disjoint(Values.namesOf(property.getKey()), optionsOwn))
                        .map(property -> Setting.PROPERTY.to(property.getKey() + "=" + property.getValue()))
                        .toList();
    }

    public Map<String, String> all() {
        return asGiven;
    }

    /** Returns a warning for an assumed count, and for each of the user's properties that nothing has read. */
    public List<Warning> warnings(String partitioner) {
        List<String> unread = typed.stream()
                .filter(name -> !wasRead(name) && FOR_FILE_SYSTEMS.stream().noneMatch(name::startsWith))
                .toList();
        for (String name : unread) {
            if (name.matches(".*comparator.*\\.class")) {
                throw new UserException(
                        "%s %s can't be followed here, so keys would be grouped wrongly. A comparator needs a MapReduce job, its class on %s, and no %s or %s.",
                        Setting.PROPERTY, Printable.escaped(name), Setting.CLASSPATH, Setting.PIN, Setting.OTHER_SIDE);
            }
        }
        Stream<Warning> idle = unread.stream()
                .map(name -> Warning.of(
                        "%s %s has no effect: %s does not read it.%s",
                        Setting.PROPERTY,
                        Printable.escaped(name),
                        partitioner,
                        Values.namesOf(name).stream()
                                .filter(READ_BY::containsKey)
                                .findFirst()
                                .map(known -> Message.of(
                                        " It needs %s %s, in the job as here.",
                                        Setting.PARTITIONER, READ_BY.get(known)))
                                .orElse(Message.plain(""))));
        return Stream.concat(Stream.ofNullable(assumedCount), idle).toList();
    }
}
