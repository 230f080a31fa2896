package io.skewscope.engine.user;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.io.HadoopFiles;
import io.skewscope.engine.JobProperties;
import io.skewscope.engine.hadoop.key.WritableType;
import io.skewscope.engine.partition.Partitioner;
import io.skewscope.engine.partition.PartitionerFactory;
import io.skewscope.engine.partition.UserCode;
import io.skewscope.engine.partition.Watchdog;
import io.skewscope.key.Key;
import io.skewscope.key.KeyFormat;
import io.skewscope.key.count.KeyCounts;
import io.skewscope.sandbox.Guard;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.NullWritable;
import org.jspecify.annotations.Nullable;

/**
 * A user's own partitioner. As a {@link PartitionerFactory} it is called once for each key, which is correct only for a
 * class that neither reads the value nor splits keys. Any other class is rejected.
 */
final class UserPartitioner implements PartitionerFactory, UserCode {
    private static final int KEYS_TRIED = 16;
    private static final int CALLS_FOR_A_KEY = 32;

    private final ClassSpec spec;
    private final KeyFormat format;
    private final JobProperties properties;
    private final Watchdog watchdog;
    private final ClassLoader sharedLoader;
    private final Watchdog.CallTracker sharedTracker;
    private final @Nullable Class<?> declaredValue;
    private @Nullable Configuration baseConfiguration;
    private List<Key> heaviest = List.of();

    public UserPartitioner(ClassSpec spec, KeyFormat format, JobProperties properties, Watchdog watchdog) {
        this.spec = spec;
        this.format = format;
        this.properties = properties;
        this.watchdog = watchdog;
        sharedLoader = newLoader();
        sharedTracker = watchdog.newTracker(spec.simpleName(), format);
        declaredValue = DeclaredTypes.by(ClassSpec.load(spec.partitionerClass(), sharedLoader))
                .value();
    }

    /** Creates a class loader, which gives an instance its own static fields, as a map task has in its own JVM. */
    private ClassLoader newLoader() {
        return guard().loader(spec.classpath());
    }

    Guard guard() {
        return watchdog.guard();
    }

    public ClassSpec spec() {
        return spec;
    }

    @Override
    public KeyFormat format() {
        return format;
    }

    JobProperties properties() {
        return properties;
    }

    synchronized Configuration baseConfiguration() {
        if (baseConfiguration == null) {
            baseConfiguration = HadoopFiles.configuration(spec.properties());
        }
        return baseConfiguration;
    }

    @Override
    public Optional<WritableType> valueType() {
        return ValueMaker.typeOf(declaredValue);
    }

    @Override
    public boolean takesNoValue() {
        return declaredValue == NullWritable.class;
    }

    @Override
    public boolean mayReadValues() {
        return !spec.isHadoops();
    }

    @Override
    public OptionalInt valueSize() {
        return takesNoValue()
                ? OptionalInt.of(0)
                : valueType().stream()
                        .filter(type -> type.isNumber() && type != WritableType.VINT && type != WritableType.VLONG)
                        .mapToInt(type -> type.serializedSize(Key.EMPTY))
                        .findFirst();
    }

    @Override
    public Optional<UserCode> userCode() {
        return Optional.of(this);
    }

    @Override
    public List<OptionalInt> answerInSecondJvm(Question question, Path scratch) throws IOException {
        return SecondJvm.ask(this, question, scratch);
    }

    @Override
    public PartitionerInstance newInstanceInOtherTask(int reducers) {
        return new PartitionerInstance(this, reducers, newLoader(), watchdog.newTracker(spec.simpleName(), format));
    }

    @Override
    public UserPartitioner inMapTask(int number) {
        Map<String, String> settings = new LinkedHashMap<>(spec.properties());
        settings.put("mapreduce.task.partition", Integer.toString(number));
        return new UserPartitioner(spec.with(settings), format, properties, watchdog);
    }

    @Override
    public PartitionerInstance newInstance(int reducers) {
        return new PartitionerInstance(this, reducers, sharedLoader, watchdog.newTracker(spec.simpleName(), format));
    }

    ClassLoader loader() {
        return sharedLoader;
    }

    @Override
    public String title() {
        return spec.simpleName();
    }

    @Override
    public synchronized PartitionerFactory fittedTo(KeyCounts counts, double scale, Set<Key> leftOut) {
        heaviest = heaviest(counts);
        return this;
    }

    /** Returns the heaviest keys, which are used to test whether a class splits a key over several reducers. */
    static List<Key> heaviest(KeyCounts counts) {
        PriorityQueue<Map.Entry<Key, Long>> top = new PriorityQueue<>(Map.Entry.comparingByValue());
        counts.forEach((key, records, valueBytes) -> {
            if (records > (top.size() < KEYS_TRIED ? 1 : top.element().getValue())) {
                top.add(Map.entry(key.copy(), records));
            }
            if (top.size() > KEYS_TRIED) {
                top.remove();
            }
        });
        return top.stream().map(Map.Entry::getKey).toList();
    }

    @Override
    public synchronized Partitioner build(int reducers) {
        return build(reducers, heaviest);
    }

    synchronized Partitioner build(int reducers, List<Key> tried) {
        PartitionerInstance caller = new PartitionerInstance(this, reducers, sharedLoader, sharedTracker);
        tried.forEach(key -> requireOnePartition(caller, key));
        return key -> {
            synchronized (this) {
                return caller.partitionByKey(key);
            }
        };
    }

    private void requireOnePartition(PartitionerInstance caller, Key key) {
        if (IntStream.range(0, CALLS_FOR_A_KEY)
                        .map(call -> caller.partitionByKey(key))
                        .distinct()
                        .count()
                > 1) {
            throw new UserException(
                    "%s splits the key %s over several reducers, so its loads can't be worked out from counts of keys. `skewscope analyze` with %s calls it for each record.",
                    title(), format.label(key).quoted(), Setting.REDUCERS);
        }
    }
}
