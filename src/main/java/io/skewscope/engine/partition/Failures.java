package io.skewscope.engine.partition;

import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.text.Printable;
import io.skewscope.engine.partition.PartitionFailure.Kind;
import io.skewscope.key.KeyLabel;
import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** Builds the errors for the ways in which a user's class fails a job, each with its usual fix. */
public final class Failures {
    private Failures() {}

    public static RuntimeException thrown(String className, @Nullable KeyLabel key, Throwable thrown) {
        Throwable cause = thrown;
        while (cause.getCause() != null && isWrapper(cause)) {
            cause = cause.getCause();
        }
        if (cause instanceof NoClassDefFoundError) {
            return missing(className, cause);
        }

        String detail = cause.getMessage() == null
                ? ""
                : " ("
                        + Printable.cut(
                                Printable.escaped(UserException.reason(cause)
                                        + (cause.getCause() == null
                                                ? ""
                                                : ": " + UserException.reason(ExceptionUtils.getRootCause(cause)))),
                                160)
                        + ")";
        return new PartitionFailure(
                Kind.THROWS,
                key,
                className + " throws " + cause.getClass().getSimpleName() + detail + line(cause)
                        + PartitionFailure.on(key) + ".",
                detail.contains("Split points are out of order")
                        ? Message.of(
                                "A hot key can make two sampled split points equal: use fewer reducers, or add a field that varies to the key. Hadoop also holds the points against the comparator's compare(Object, Object). One that only compares bytes, as KeyFieldBasedComparator does, leaves that in the keys' natural order. Use a comparator that overrides both.")
                        : key == null
                                ? Message.of(
                                        "Fix its constructor or its set-up; pass the properties that it reads with %s.",
                                        Setting.PROPERTY)
                                : Message.of(
                                        "Handle every key that the mapper can emit, and send the unexpected to a fixed"
                                                + " partition."));
    }

    /** Returns whether the exception is one in which reflection or Hadoop's set-up code wraps what the class threw. */
    private static boolean isWrapper(Throwable thrown) {
        return thrown instanceof InvocationTargetException
                || thrown instanceof ExceptionInInitializerError
                || thrown.getCause() instanceof InvocationTargetException;
    }

    public static PartitionFailure outOfRange(String className, KeyLabel key, int result, int reducers) {
        return new PartitionFailure(
                Kind.OUT_OF_RANGE,
                key,
                className + " returns " + result + PartitionFailure.on(key) + ", outside 0 to " + (reducers - 1)
                        + ": \"Illegal partition\".",
                result < 0
                        ? "Use (hash & Integer.MAX_VALUE) % numPartitions: a hash can be negative, and so is"
                                + " Math.abs(Integer.MIN_VALUE)."
                        : "Derive the result from numPartitions, or run as many reducers as the class assumes.");
    }

    /** Returns where the user's own code threw, such as " at Join.java:12", or "" if no frame is the user's. */
    public static String line(Throwable thrown) {
        return Arrays.stream(thrown.getStackTrace())
                .filter(frame ->
                        !frame.getClassName().matches("(javax?|jdk|sun|org\\.apache\\.hadoop|io\\.skewscope)\\..*")
                                && frame.getLineNumber() > 0)
                .findFirst()
                .map(frame -> " at " + frame.getFileName() + ":" + frame.getLineNumber())
                .orElse("");
    }

    public static UserException missing(String name, Throwable cause) {
        return new UserException(
                Message.of(
                        "%s needs a class that is missing or differs: %s. Add its jar to %s.",
                        name, UserException.reason(cause).replace('/', '.'), Setting.CLASSPATH),
                cause);
    }
}
