package io.skewscope.engine.hadoop;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.base.error.Argument;
import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.error.Warning;
import io.skewscope.base.text.Labels;
import io.skewscope.base.text.Printable;
import io.skewscope.engine.JobProperties;
import io.skewscope.engine.KeyRequest;
import io.skewscope.engine.PartitionRequest;
import io.skewscope.engine.ShuffleSetup;
import io.skewscope.engine.ShuffleSpec;
import io.skewscope.engine.hadoop.code.JavaApi;
import io.skewscope.engine.hadoop.key.WritableKeys;
import io.skewscope.engine.hadoop.key.WritableType;
import io.skewscope.engine.hadoop.order.PartitionFile;
import io.skewscope.engine.hadoop.order.PartitionFiles;
import io.skewscope.engine.hadoop.order.SampledOrder;
import io.skewscope.engine.hadoop.order.SavedOrder;
import io.skewscope.engine.partition.Hashed;
import io.skewscope.engine.partition.PartitionerFactory;
import io.skewscope.key.Key;
import io.skewscope.key.KeyFormat;
import io.skewscope.key.TypeName;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Resolves a built-in partitioner from the user's options, the job's properties and the input's key schema. */
public final class HadoopShuffles {
    private HadoopShuffles() {}

    static ShuffleSpec resolve(HadoopPartitioner kind, ShuffleSetup setup) {
        PartitionFile file = partitionFile(kind, setup);
        WritableKeys format = writableKeys(kind, setup.key(), setup, file == null ? WritableType.TEXT : file.type());
        if (kind == HadoopPartitioner.TOTAL_ORDER && format.types().contains(WritableType.JAVA_STRING)) {
            throw unproven(kind, WritableType.JAVA_STRING.typeName());
        }
        if (file != null && file.type() != format.type()) {
            throw new UserException(
                    "%s: its split points are %s, but the keys are %s. Pass %s %s.",
                    file.name(),
                    file.type().title(),
                    format.typeName(),
                    Setting.KEY_TYPE,
                    file.type().typeName());
        }
        List<Warning> warnings = new ArrayList<>();
        PartitionerFactory partitioners = kind != HadoopPartitioner.TOTAL_ORDER
                ? hash(kind, format, setup.properties(), warnings::add)
                : file == null ? new SampledOrder(format, setup.request().sampling()) : new SavedOrder(file, format);
        ShuffleSpec spec = spec(kind.label(), format, partitioners, setup, warnings);
        return setup.request().pins().isEmpty()
                ? spec
                : spec(kind.label(), format, new Pinned(partitioners, pins(spec, setup.request())), setup, warnings);
    }

    public static Hashed hash(
            HadoopPartitioner kind, WritableKeys format, JobProperties properties, Consumer<Warning> warnings) {
        return switch (kind) {
            case HASH -> HadoopHash.plain(format.type());
            case REHASH -> HadoopHash.rehashed(format.type());
            case KEY_FIELD -> KeyFieldHash.of(format.type(), properties, warnings);
            case BINARY -> BinaryHash.of(format, properties);
            case TOTAL_ORDER -> throw new IllegalArgumentException("total order has no hash");
        };
    }

    /** Builds a MapReduce spec. The {@code name} is a built-in partitioner's label or a class name. */
    public static ShuffleSpec spec(
            String name,
            KeyFormat format,
            PartitionerFactory partitioners,
            ShuffleSetup setup,
            List<Warning> warnings) {
        List<Argument> arguments = new ArrayList<>();
        if (!name.equals(HadoopPartitioner.HASH.label())) {
            arguments.add(Setting.PARTITIONER.to(name));
        }
        if (format instanceof WritableKeys keys && keys.type() != WritableType.TEXT) {
            arguments.add(Setting.KEY_TYPE.to(keys.typeLabel()));
        }
        return new ShuffleSpec(
                name,
                HadoopPartitioner.ENGINE,
                format,
                partitioners,
                new HadoopRemedies(
                        HadoopRemedies.placingOf(name),
                        format,
                        partitioners,
                        JavaApi.NEW,
                        HadoopPartitioner.named(name)
                                .map(HadoopPartitioner::className)
                                .orElse(name),
                        setup.request().sampling(),
                        property -> null),
                arguments,
                warnings);
    }

    private static @Nullable PartitionFile partitionFile(HadoopPartitioner kind, ShuffleSetup setup) {
        if (kind != HadoopPartitioner.TOTAL_ORDER) {
            setup.refusePartitionFile(kind);
            return null;
        }
        return Optional.ofNullable(setup.request().partitionFile())
                .or(() -> setup.properties().get(JobProperties.PARTITION_FILE))
                .map(path -> PartitionFiles.read(path, setup.sources()))
                .orElse(null);
    }

    /** Returns the class that the job's properties give for its map output keys. */
    public static Optional<String> keyClass(JobProperties properties) {
        return properties
                .get(JobProperties.MAP_KEY_CLASS)
                .or(() -> properties.get(JobProperties.OUTPUT_KEY_CLASS))
                .map(String::strip);
    }

    /**
     * Returns the key format. The types come from the first of these that has any: the user's options, the properties,
     * the input, and {@code usual}.
     */
    public static WritableKeys writableKeys(
            HadoopPartitioner kind, KeyRequest key, ShuffleSetup setup, WritableType usual) {
        List<TypeName> names = !key.types().isEmpty()
                ? key.types()
                : keyClass(setup.properties())
                        .flatMap(WritableType::ofClass)
                        .map(type -> List.of(type.typeName()))
                        .or(() -> Optional.of(setup.schema().keyTypes()).filter(known -> !known.isEmpty()))
                        .orElse(List.of(usual.typeName()));
        List<WritableType> types = names.stream()
                .map(name -> WritableType.named(name).orElseThrow(() -> unproven(kind, name)))
                .toList();
        if (setup.columns() > 1 && types.size() == 1 && types.get(0).isNumber()) {
            throw new UserException(
                    "Hadoop's key is one Writable, and %s can't hold %s columns. Leave out %s to join them as"
                            + " Text, or name your own %s.",
                    types.get(0).title(), setup.columns(), Setting.KEY_TYPE, Setting.KEY_CLASS);
        }
        return new WritableKeys(
                KeyRequest.forColumns(types, setup.columns()),
                key.separator(),
                requireNonNullElse(key.nullSpellings(), HadoopPartitioner.ENGINE.nullSpellings()));
    }

    private static UserException unproven(HadoopPartitioner kind, TypeName type) {
        return kind.unproven(
                type.toString(),
                Arrays.stream(WritableType.values())
                        .filter(known -> kind != HadoopPartitioner.TOTAL_ORDER || known != WritableType.JAVA_STRING)
                        .map(Labels::of)
                        .toList());
    }

    private static Map<Key, Integer> pins(ShuffleSpec spec, PartitionRequest request) {
        Map<Key, Integer> pins = new HashMap<>();
        for (String pin : request.pins()) {
            int equals = pin.lastIndexOf('=');
            if (equals < 0 || !pin.substring(equals + 1).matches("\\d{1,7}")) {
                throw new UserException(
                        "%s %s is not KEY=N. Write it as %s ERROR=0.", Setting.PIN, Printable.quoted(pin), Setting.PIN);
            }
            Integer partition = Integer.valueOf(pin.substring(equals + 1));
            Integer earlier = pins.put(
                    spec.parseKey(pin.substring(0, equals), request.key().separator()), partition);
            if (earlier != null && !earlier.equals(partition)) {
                throw new UserException(
                        "%s %s: that key is pinned to %s as well. Keep one.",
                        Setting.PIN, Printable.quoted(pin), earlier);
            }
        }
        return pins;
    }
}
