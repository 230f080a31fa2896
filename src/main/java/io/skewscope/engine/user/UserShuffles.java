package io.skewscope.engine.user;

import io.skewscope.base.classes.ClassPaths;
import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.io.HadoopFiles;
import io.skewscope.engine.JobProperties;
import io.skewscope.engine.KeyRequest;
import io.skewscope.engine.PartitionRequest;
import io.skewscope.engine.ShuffleSetup;
import io.skewscope.engine.ShuffleSpec;
import io.skewscope.engine.classes.SourceCompiler;
import io.skewscope.engine.hadoop.HadoopPartitioner;
import io.skewscope.engine.hadoop.HadoopShuffles;
import io.skewscope.engine.hadoop.key.WritableKeys;
import io.skewscope.engine.hadoop.key.WritableType;
import io.skewscope.engine.partition.Watchdog;
import io.skewscope.key.KeyFormat;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Resolves a partitioner or key class of the user's own, from source, a folder or a jar. */
public final class UserShuffles {
    private final PartitionRequest request;
    private final ShuffleSetup setup;
    private final List<String> classpath = new ArrayList<>();

    /** Creates a resolver that compiles sources into the setup's scratch folder. */
    public UserShuffles(ShuffleSetup setup) {
        this.setup = setup;
        request = setup.request();
        classpath.addAll(ClassPaths.expanded(request.classpath()));
    }

    /**
     * Resolves the partitioner. The {@code keyClassName} comes from the user or the job's properties, and may be null.
     */
    public ShuffleSpec resolve(String partitioner, @Nullable String keyClassName) {
        JobProperties properties = setup.properties();
        Watchdog watchdog = setup.watchdog();
        if (!request.pins().isEmpty()) {
            throw new UserException(
                    "%s works with the built-in partitioners and key types. With your own class, pin the key in"
                            + " that class.",
                    Setting.PIN);
        }
        String namedKey = keyClassName == null ? null : className(keyClassName);
        String className = className(partitioner);
        ClassLoader loader = watchdog.guard().loader(classpath);
        Class<?> type = ClassSpec.load(className, loader);
        Class<?> declared = DeclaredTypes.by(type).key();
        boolean takesDeclared = declared != null
                && DeclaredTypes.isConcrete(declared)
                && request.key().types().isEmpty();
        Class<?> keyClass = namedKey != null ? ClassSpec.load(namedKey, loader) : takesDeclared ? declared : null;
        Optional<WritableType> known = keyClass == null ? Optional.empty() : WritableType.ofClass(keyClass.getName());
        Class<?> ownKey = known.isEmpty() ? keyClass : null;
        KeyRequest key = known.map(found -> request.key().withTypes(List.of(found.typeName())))
                .orElse(request.key());
        KeyFormat format = ownKey != null
                ? new ClassKeys(ownKey, setup.columns(), watchdog)
                : HadoopShuffles.writableKeys(HadoopPartitioner.HASH, key, setup, WritableType.TEXT);
        WritableType keyType = format instanceof WritableKeys writable ? writable.type() : WritableType.TEXT;
        Class<?> given = ownKey != null ? ownKey : ClassSpec.load(keyType.className(), loader);
        if (declared != null && !declared.isAssignableFrom(given)) {
            throw new UserException(
                    "%s takes keys of the type %s, not %s. Leave out %s, or name the right type or %s.",
                    type.getSimpleName(),
                    declared.getSimpleName(),
                    given.getSimpleName(),
                    Setting.KEY_TYPE,
                    Setting.KEY_CLASS);
        }
        Map<String, String> all = new LinkedHashMap<>(properties.all());
        if (request.partitionFile() != null) {
            all.put(
                    JobProperties.PARTITION_FILE,
                    HadoopFiles.path(request.partitionFile()).toString());
        }
        ClassSpec spec = new ClassSpec(
                List.copyOf(classpath),
                type.getName(),
                ownKey != null ? ownKey.getName() : null,
                setup.columns(),
                keyType,
                all,
                null);
        return HadoopShuffles.spec(
                type.getName(), format, new UserPartitioner(spec, format, properties, watchdog), setup, List.of());
    }

    private String className(String nameOrSource) {
        if (!nameOrSource.endsWith(".java")) {
            return nameOrSource;
        }
        setup.sources().uses().mayRead(nameOrSource);
        Path output = setup.scratch().get();
        String name = SourceCompiler.compile(Path.of(nameOrSource), classpath, output);
        classpath.add(0, output.toString());
        return name;
    }
}
