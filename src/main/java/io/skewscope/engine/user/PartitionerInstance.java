package io.skewscope.engine.user;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.base.error.BadRow;
import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.engine.classes.ObjectReader;
import io.skewscope.engine.classes.PartitionCall;
import io.skewscope.engine.hadoop.key.WritableType;
import io.skewscope.engine.hadoop.key.Writables;
import io.skewscope.engine.partition.Failures;
import io.skewscope.engine.partition.PartitionFailure;
import io.skewscope.engine.partition.UserCode;
import io.skewscope.engine.partition.Watchdog;
import io.skewscope.key.Group;
import io.skewscope.key.Key;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.util.HexFormat;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.JobConfigurable;
import org.apache.hadoop.mapreduce.Partitioner;
import org.jspecify.annotations.Nullable;

/** One instance of a user's partitioner, for one thread, built and called as a map task would. */
final class PartitionerInstance implements UserCode.Instance {
    private interface Keys {
        Object make(Key key) throws IOException, ReflectiveOperationException;
    }

    private interface Values {
        @Nullable
        Object make(@Nullable Key value);
    }

    private final UserPartitioner user;
    private final int reducers;
    private final ClassLoader loader;
    private final Watchdog.CallTracker tracker;
    private final Keys keys;
    private final Values values;
    private final PartitionCall call;

    /**
     * The failure from a stack overflow or a full heap. It is rethrown, since causing it for every record is too slow.
     */
    private @Nullable RuntimeException fatalFailure;

    /** Whether the last call ended in a NullPointerException. */
    private boolean metNull;

    PartitionerInstance(UserPartitioner user, int reducers, ClassLoader loader, Watchdog.CallTracker tracker) {
        this.user = user;
        this.reducers = reducers;
        this.loader = loader;
        this.tracker = tracker;
        ClassSpec spec = user.spec();
        Class<?> type = ClassSpec.load(spec.partitionerClass(), loader);
        Class<?> keyClass = spec.keyClass() == null ? null : ClassSpec.load(spec.keyClass(), loader);
        Class<?> valueClass = DeclaredTypes.by(type).value();
        Thread.currentThread().setContextClassLoader(loader);
        tracker.enter(null);
        try {
            keys = keys(keyClass);
            values = spec.usualValue() == null ? new ValueMaker(valueClass)::make : serializedValues(spec.usualValue());
            call = PartitionCall.of(instantiate(type), Partitioner.class.isAssignableFrom(type));
        } catch (IOException | ReflectiveOperationException | RuntimeException | Error e) {
            throw Failures.thrown(spec.simpleName(), null, e);
        } finally {
            tracker.leave();
        }
    }

    private Keys keys(@Nullable Class<?> keyClass) throws IOException {
        ClassSpec spec = user.spec();
        if (keyClass != null && spec.takesGroups()) {
            ObjectReader reader = new ObjectReader(keyClass, WatchedJobConf.of(user, reducers, loader));
            return key -> reader.read(Group.firstKey(key));
        } else if (keyClass != null) {
            return new KeyConstructor(keyClass, spec.keyColumns())::build;
        } else if (spec.keyType() != WritableType.TEXT) {
            return key -> Writables.create(spec.keyType(), key);
        }
        Text text = new Text();
        return key -> {
            text.set(key.array(), key.offset(), key.length());
            return text;
        };
    }

    private Values serializedValues(String usualHex) throws IOException {
        JobConf conf = WatchedJobConf.of(user, reducers, loader);
        ObjectReader reader = new ObjectReader(conf.getMapOutputValueClass(), conf);
        Key usual = Key.of(HexFormat.of().parseHex(usualHex));
        return value -> {
            try {
                return reader.read(requireNonNullElse(value, usual));
            } catch (IOException | RuntimeException e) {
                if (value != null) {
                    throw new BadRow("the value is not of the job's class");
                }
                // No sample value was kept, because all values were large.
                return null;
            }
        };
    }

    /**
     * Creates the user's partitioner. A configuration takes most of a second to load, so it is skipped for a class that
     * can't receive one.
     */
    private Object instantiate(Class<?> type) throws ReflectiveOperationException {
        if (Configurable.class.isAssignableFrom(type) || JobConfigurable.class.isAssignableFrom(type)) {
            return WatchedJobConf.instantiate(type, user, reducers, loader);
        }
        Constructor<?> constructor = type.getDeclaredConstructor();
        constructor.setAccessible(true);
        return constructor.newInstance();
    }

    /** Calls the class with a null value, which works if the class does not read the value. */
    @Override
    public int partitionByKey(Key key) {
        if (!user.mayReadValues() || user.takesNoValue()) {
            return partition(key, null);
        }
        try {
            return call(key, null);
        } catch (PartitionFailure withoutValue) {
            if (!metNull || failsAlike(key)) {
                throw withoutValue;
            }
            throw new UserException(
                    "%s reads each record's value, and here there are only keys. `skewscope analyze` calls it with the values: those of %s, or of the column that %s names.",
                    user.title(), Setting.JAR, Setting.VALUE);
        }
    }

    /** Returns whether the class throws a NullPointerException even when it is given a value. */
    private boolean failsAlike(Key key) {
        Object value = values.make(null);
        return value != null && tryPartition(key, null).isEmpty() && metNull;
    }

    @Override
    public int partition(Key key, @Nullable Key value) {
        return call(key, values.make(value));
    }

    private int call(Key key, @Nullable Object valueObject) {
        if (fatalFailure != null) {
            throw fatalFailure;
        }
        metNull = false;
        int result;
        tracker.enter(key);
        try {
            result = call.partition(keys.make(key), valueObject, reducers);
        } catch (Throwable e) {
            RuntimeException failure =
                    Failures.thrown(user.spec().simpleName(), user.format().label(key), e);
            fatalFailure = e instanceof VirtualMachineError ? failure : null;
            metNull = e instanceof NullPointerException;
            throw failure;
        } finally {
            tracker.leave();
        }
        if (result < 0 || result >= reducers) {
            throw Failures.outOfRange(user.spec().simpleName(), user.format().label(key), result, reducers);
        }
        return result;
    }
}
