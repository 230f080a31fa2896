package io.skewscope.engine.user;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.base.classes.ClassPaths;
import io.skewscope.base.error.Warning;
import io.skewscope.base.io.HadoopFiles;
import io.skewscope.base.text.Secrets;
import io.skewscope.engine.JobDefinition;
import io.skewscope.engine.JobProperties;
import io.skewscope.engine.SerializedShuffle;
import io.skewscope.engine.ShuffleSetup;
import io.skewscope.engine.ShuffleSpec;
import io.skewscope.engine.hadoop.HadoopPartitioner;
import io.skewscope.engine.hadoop.HadoopRemedies;
import io.skewscope.engine.hadoop.HadoopShuffles;
import io.skewscope.engine.hadoop.code.JavaApi;
import io.skewscope.engine.hadoop.key.GroupKeys;
import io.skewscope.engine.hadoop.key.WritableKeys;
import io.skewscope.engine.hadoop.key.WritableType;
import io.skewscope.engine.hadoop.key.Writables;
import io.skewscope.engine.hadoop.order.SampledOrder;
import io.skewscope.engine.partition.PartitionerFactory;
import io.skewscope.engine.remedy.Placing;
import io.skewscope.key.Key;
import io.skewscope.key.KeyFormat;
import io.skewscope.key.count.PlacedCounts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The shuffle of a job that a driver or a set of properties defines. Keys of Hadoop's own classes in their natural
 * order are held as {@link WritableKeys}, and all others become {@code Group}s. The job's classes are loaded only when
 * needed.
 */
public final class DefinedShuffle implements SerializedShuffle {
    private static final List<String> ALWAYS_SHAPING = List.of(
            JobDefinition.NEW_MAPPER,
            JobDefinition.NEW_REDUCER,
            JobDefinition.SORT_COMPARATOR,
            JobDefinition.GROUPING_COMPARATOR,
            "mapred.partitioner.class",
            "stream.map.output.reader.class",
            "mapreduce.map.output.value.class",
            "mapreduce.job.output.value.class");

    private static final List<String> OUTPUT_FORMATS = List.of(
            "mapreduce.job.outputformat.class",
            "mapred.output.format.class",
            "mapreduce.output.lazyoutputformat.outputformat");

    private final JobDefinition job;
    private final ShuffleSetup setup;
    private final String keyClass;
    private final KeyFormat format;
    private final ShuffleSpec spec;

    /** Creates the shuffle. The properties in {@code setup} must be the job's. */
    public DefinedShuffle(JobDefinition job, ShuffleSetup setup) {
        this.job = job;
        this.setup = setup;
        Map<String, String> own = job.properties();
        keyClass = HadoopShuffles.keyClass(setup.properties()).orElse(WritableType.LONG.className());
        String partitionerClass = JobDefinition.partitionerClass(own::get);
        boolean grouped = own.containsKey(JobDefinition.GROUPING_COMPARATOR);
        WritableType plain = WritableType.ofClass(keyClass)
                .filter(type -> !grouped && !own.containsKey(JobDefinition.SORT_COMPARATOR))
                .orElse(null);
        format = plain == null
                ? new GroupKeys(keyClass, grouped)
                : new WritableKeys(
                        List.of(plain),
                        "",
                        requireNonNullElse(setup.key().nullSpellings(), HadoopPartitioner.ENGINE.nullSpellings()));
        HadoopPartitioner builtIn = HadoopPartitioner.named(partitionerClass)
                .filter(known -> partitionerClass.contains("."))
                .orElse(null);
        List<Warning> warnings = new ArrayList<>();
        PartitionerFactory partitioners = builtIn == HadoopPartitioner.TOTAL_ORDER
                        && (setup.request().partitionFile() == null)
                ? new SampledOrder(format, setup.request().sampling())
                : builtIn != null && builtIn != HadoopPartitioner.TOTAL_ORDER && format instanceof WritableKeys keys
                        ? HadoopShuffles.hash(builtIn, keys, setup.properties(), warnings::add)
                        : new LazyPartitioner(ClassPaths.simpleName(partitionerClass), () -> calling(partitionerClass));
        String name = builtIn == null ? partitionerClass : builtIn.label();
        JavaApi api = JobDefinition.isStreaming(own::get)
                ? JavaApi.STREAMING
                : Boolean.parseBoolean(own.get(JobDefinition.NEW_MAPPER)) ? JavaApi.NEW : JavaApi.OLD;
        spec = new ShuffleSpec(
                name,
                HadoopPartitioner.ENGINE,
                format,
                partitioners,
                new HadoopRemedies(
                        OUTPUT_FORMATS.stream()
                                        .anyMatch(property ->
                                                own.getOrDefault(property, "").contains("MapFileOutputFormat"))
                                ? Placing.LOOKED_UP
                                : builtIn == null ? Placing.OWN_CLASS : HadoopRemedies.placingOf(name),
                        format,
                        partitioners,
                        api,
                        partitionerClass,
                        setup.request().sampling(),
                        own::get),
                List.of(),
                warnings);
    }

    private UserPartitioner calling(String partitioner) {
        Map<String, String> all = new HashMap<>(job.properties());
        Optional.ofNullable(setup.request().partitionFile())
                .ifPresent(file -> all.put(
                        JobProperties.PARTITION_FILE, HadoopFiles.path(file).toString()));
        String usualValue = job.someValues().stream().findFirst().orElse(null);
        ClassSpec classes = format instanceof WritableKeys keys
                ? new ClassSpec(job.classpath(), partitioner, null, 1, keys.type(), all, usualValue)
                : new ClassSpec(job.classpath(), partitioner, keyClass, 0, WritableType.BYTES, all, usualValue);
        return new UserPartitioner(classes, format, setup.properties(), setup.watchdog());
    }

    @Override
    public ShuffleSpec spec() {
        return spec;
    }

    @Override
    public Grouped group(PlacedCounts serialized, int reducers) {
        if (format instanceof WritableKeys keys) {
            return new Grouped(serialized.rekeyed(key -> Writables.read(keys.type(), key)), List.of());
        }
        // The job's own partitioner is not needed to sort, and a job of one reducer may not even have it.
        UserPartitioner classes = calling(HadoopPartitioner.HASH.className());
        Thread.currentThread().setContextClassLoader(classes.loader());
        Grouped grouped = Grouping.of(serialized, WatchedJobConf.of(classes, reducers, classes.loader()), reducers);
        classes.guard().throwIfStopped();
        return grouped;
    }

    @Override
    public Key rawBytes(Key key) {
        return format instanceof WritableKeys keys && keys.type().isNumber() ? Key.of(keys.display(key)) : key;
    }

    @Override
    public Map<String, String> shapingProperties() {
        JobProperties properties = setup.properties();
        ALWAYS_SHAPING.forEach(properties::markRead);
        OUTPUT_FORMATS.forEach(properties::markRead);
        properties.markRead(JobProperties.PARTITIONER_CLASS);
        Map<String, String> shaping = new TreeMap<>(job.properties());
        shaping.keySet().retainAll(properties.namesRead());
        // Secrets are removed, since people share profiles as they do reports.
        shaping.entrySet()
                .removeIf(property -> !Secrets.hidden(property.toString()).equals(property.toString()));
        return shaping;
    }
}
