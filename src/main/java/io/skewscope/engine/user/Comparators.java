package io.skewscope.engine.user;

import io.skewscope.base.classes.ClassPaths;
import io.skewscope.base.error.UserException;
import io.skewscope.engine.ComparedShuffle;
import io.skewscope.engine.JobDefinition;
import io.skewscope.engine.JobProperties;
import io.skewscope.engine.SerializedShuffle;
import io.skewscope.engine.ShuffleSetup;
import io.skewscope.engine.ShuffleSpec;
import io.skewscope.engine.hadoop.HadoopPartitioner;
import io.skewscope.engine.hadoop.key.WritableKeys;
import io.skewscope.engine.hadoop.key.WritableType;
import io.skewscope.engine.hadoop.key.Writables;
import io.skewscope.key.Key;
import io.skewscope.key.KeyFormat;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Applies the sort and grouping comparators named in properties, for a job that is given as data. */
public final class Comparators {
    private Comparators() {}

    /**
     * Returns a shuffle that uses the named comparators. It is empty if none is named or one is not on the class path,
     * and the keys then keep their natural order.
     */
    public static Optional<ComparedShuffle> of(ShuffleSpec plain, ShuffleSetup setup) {
        Map<String, String> named = new HashMap<>();
        Stream.of(JobDefinition.SORT_COMPARATOR, JobDefinition.GROUPING_COMPARATOR)
                .forEach(name -> setup.properties().peek(name).ifPresent(value -> named.put(name, value.strip())));
        ClassSpec user = plain.partitioners() instanceof UserPartitioner own ? own.spec() : null;
        if (named.isEmpty() || !plain.partitioners().pinnedKeys().isEmpty()) {
            return Optional.empty();
        }
        List<String> classpath = user != null
                ? user.classpath()
                : ClassPaths.expanded(setup.request().classpath());
        ClassLoader loader = setup.watchdog().guard().loader(classpath);
        String keyClass = plain.format() instanceof ClassKeys own
                ? own.className
                : ((WritableKeys) plain.format()).type().className();
        if (keyClass.equals(WritableType.JAVA_STRING.className())
                || !named.values().stream().allMatch(name -> exists(name, loader))) {
            return Optional.empty();
        }
        named.keySet().forEach(setup.properties()::markRead);
        named.replaceAll((name, value) -> ClassSpec.load(value, loader).getName());
        Map<String, String> all = new LinkedHashMap<>(setup.properties().all());
        all.putAll(named);
        all.put(JobProperties.MAP_KEY_CLASS, keyClass);
        all.put(
                JobProperties.PARTITIONER_CLASS,
                user != null
                        ? user.partitionerClass()
                        : HadoopPartitioner.named(plain.name()).orElseThrow().className());
        all.putIfAbsent(JobDefinition.NEW_REDUCER, "true");
        all.put(JobDefinition.NEW_MAPPER, "true");
        SerializedShuffle shuffle = new DefinedShuffle(
                new JobDefinition(classpath, all, List.of()),
                setup.with(setup.properties().over(all)));
        return Optional.of(new ComparedShuffle(shuffle, serializer(plain.format())));
    }

    private static UnaryOperator<Key> serializer(KeyFormat format) {
        if (format instanceof ClassKeys own) {
            return own::serialized;
        }
        return key -> Writables.serialized(((WritableKeys) format).type(), key);
    }

    private static boolean exists(String className, ClassLoader loader) {
        try {
            ClassSpec.load(className, loader);
            return true;
        } catch (UserException absent) {
            return false;
        }
    }
}
