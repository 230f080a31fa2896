package io.skewscope.engine.catalog;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.text.Printable;
import io.skewscope.engine.ComparedShuffle;
import io.skewscope.engine.Engine;
import io.skewscope.engine.JobDefinition;
import io.skewscope.engine.JobProperties;
import io.skewscope.engine.KeyRequest;
import io.skewscope.engine.PartitionRequest;
import io.skewscope.engine.PartitionerKind;
import io.skewscope.engine.SerializedShuffle;
import io.skewscope.engine.ShuffleSetup;
import io.skewscope.engine.ShuffleSpec;
import io.skewscope.engine.hadoop.HadoopPartitioner;
import io.skewscope.engine.hadoop.HadoopShuffles;
import io.skewscope.engine.hadoop.key.WritableType;
import io.skewscope.engine.user.Comparators;
import io.skewscope.engine.user.DefinedShuffle;
import io.skewscope.engine.user.UserShuffles;
import io.skewscope.key.TypeName;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Chooses between a built-in partitioner and a class of the user's, by the options and then by the job's properties.
 */
public final class ShuffleSpecs {
    public static final String KEYLESS =
            "A repartition(n) without a key deals rows out in turn, whatever they hold, so there is no hash to"
                    + " simulate and no key can skew it.";

    private ShuffleSpecs() {}

    private static String partitionerName(PartitionRequest request, JobProperties properties) {
        return Optional.ofNullable(request.partitioner())
                .or(() -> properties.get(JobProperties.PARTITIONER_CLASS))
                .orElse(Engines.USUAL.usualPartitioner())
                .strip();
    }

    public static Engine engine(PartitionRequest request, JobProperties properties) {
        return Engines.partitioner(partitionerName(request, properties))
                .map(PartitionerKind::engine)
                .orElse(Engines.USUAL);
    }

    public static ShuffleSpec resolve(ShuffleSetup setup) {
        PartitionRequest request = setup.request();
        String name = partitionerName(request, setup.properties());
        PartitionerKind builtIn = Engines.partitioner(name).orElse(null);
        if (builtIn != null && !(builtIn instanceof HadoopPartitioner)) {
            if (request.key().className() != null) {
                throw new UserException(
                        "%s is a Hadoop key, which %s does not take. Use %s.",
                        Setting.KEY_CLASS, name, Setting.KEY_TYPE);
            }
            return builtIn.resolve(setup);
        }
        String keyClass = keyClass(setup);
        if (builtIn instanceof HadoopPartitioner hadoops) {
            // With a user's key class, Hadoop's real partitioner is run, since only it can call that class.
            return keyClass == null
                    ? hadoops.resolve(setup)
                    : new UserShuffles(setup).resolve(hadoops.className(), keyClass);
        }
        if (name.matches("(?i)repartition.*|.*round-?robin")
                && request.classpath().isEmpty()) {
            throw new UserException("%s For repartition(n, columns), use %s spark-sql.", KEYLESS, Setting.PARTITIONER);
        }
        if (request.classpath().isEmpty() && name.matches("(?i)(py-?spark|python|portable.?hash|kafka|flink)[\\w-]*")) {
            throw notCovered(name);
        }
        if (request.classpath().isEmpty() && !name.contains(".")) {
            throw new UserException(
                    "There is no partitioner %s. Built in are %s; for your own, pass its .java file, or its class"
                            + " with %s.",
                    Printable.quoted(name), String.join(", ", Engines.partitionerLabels()), Setting.CLASSPATH);
        }
        return new UserShuffles(setup).resolve(name, keyClass);
    }

    /** Returns the user's own key class if an option or a property names one, and otherwise null. */
    private static @Nullable String keyClass(ShuffleSetup setup) {
        KeyRequest key = setup.key();
        return key.className() != null || !key.types().isEmpty()
                ? key.className()
                : HadoopShuffles.keyClass(setup.properties())
                        .filter(named -> WritableType.ofClass(named).isEmpty())
                        .orElse(null);
    }

    /** Returns the job's shuffle. The properties in {@code setup} must be the job's. */
    public static SerializedShuffle ofJob(JobDefinition job, ShuffleSetup setup) {
        return new DefinedShuffle(job, setup);
    }

    /** Returns a shuffle with comparators, if the properties name any that can be called on these keys. */
    public static Optional<ComparedShuffle> compared(ShuffleSpec plain, ShuffleSetup setup) {
        return plain.engine().is(HadoopPartitioner.ENGINE)
                        && !setup.properties().all().isEmpty()
                ? Comparators.of(plain, setup)
                : Optional.empty();
    }

    /**
     * Returns a spec for the job's own keys with the user's partitioner, or with the job's partitioner and the user's
     * pins or split points.
     */
    public static ShuffleSpec inPlaceOf(ShuffleSpec jobs, ShuffleSetup setup) {
        PartitionRequest request = setup.request();
        KeyRequest key =
                request.key().withTypes(List.of(TypeName.parse(jobs.format().typeLabel())));
        String partitioner = requireNonNullElse(request.partitioner(), jobs.name());
        ShuffleSpec other =
                resolve(setup.with(request.withPartitioner(partitioner).withKey(key)));
        if (!other.engine().is(jobs.engine())) {
            throw new UserException(
                    "%s is not a partitioner of MapReduce, and these are a MapReduce job's keys. Leave out %s.",
                    other.name(), Setting.PARTITIONER);
        }
        return other;
    }

    private static UserException notCovered(String name) {
        return new UserException(
                "The hash of %s is not covered, and another would give the wrong loads.%s A hot key is hot under any hash, and `skewscope columns` shows it.",
                Printable.quoted(name),
                name.matches("(?i)(kafka|flink).*")
                        ? ""
                        : Message.of(
                                " PySpark's RDDs use Python's own hash. Its DataFrames use %s spark-sql.",
                                Setting.PARTITIONER));
    }
}
