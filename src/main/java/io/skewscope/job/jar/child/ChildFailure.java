package io.skewscope.job.jar.child;

import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.text.Printable;
import io.skewscope.engine.partition.Failures;
import io.skewscope.engine.partition.PartitionFailure;
import io.skewscope.key.KeyLabel;
import java.io.Serializable;
import java.util.List;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * The reason why a child JVM stopped, in a form that the parent JVM can throw.
 *
 * @param partitioning the partitioner's failure, or null if something else failed
 */
public record ChildFailure(Message message, @Nullable Partitioning partitioning) implements Serializable {
    private static final int DETAIL_COLUMNS = 200;

    /** The details of a partitioner's failure. The enclosing record's message then says how to fix it. */
    public record Partitioning(
            PartitionFailure.Kind kind, @Nullable String key, String finding) implements Serializable {}

    /**
     * Describes an exception. {@code subject} starts the message, and {@code advice} ends it if the cause is not one
     * with more specific advice.
     */
    public static ChildFailure of(String subject, Throwable thrown, String advice) {
        List<Throwable> chain = ExceptionUtils.getThrowableList(thrown);
        for (Throwable cause : chain) {
            if (cause instanceof PartitionFailure failure) {
                KeyLabel key = failure.key();
                return new ChildFailure(
                        failure.fix(),
                        new Partitioning(failure.kind(), key == null ? null : key.text(), failure.finding()));
            } else if (cause instanceof UserException ours) {
                return new ChildFailure(ours.message(), null);
            }
        }
        Throwable root = chain.get(chain.size() - 1);
        String reason = Printable.cut(Printable.escaped(UserException.reason(root)), DETAIL_COLUMNS);
        if (root instanceof ClassNotFoundException
                || (root instanceof NoClassDefFoundError && !reason.startsWith("Could not initialize"))) {
            return new ChildFailure(
                    Message.of(
                            "%s needs the class %s, which was not found. Add its jar to %s.",
                            subject,
                            reason.replaceFirst("^Class (.*) not found", "$1").replace('/', '.'),
                            Setting.CLASSPATH),
                    null);
        }
        if (root instanceof UnsupportedClassVersionError) {
            return new ChildFailure(
                    Message.of(
                            "%s is compiled for a newer Java than this one (%s). Run Skewscope on that Java.",
                            subject, Runtime.version().feature()),
                    null);
        }
        return new ChildFailure(
                Message.of(
                        "%s failed with %s%s%s. %s",
                        subject,
                        root.getClass().getSimpleName(),
                        root.getMessage() == null ? "" : " (" + reason + ")",
                        Failures.line(root),
                        root instanceof OutOfMemoryError
                                ? "It has the heap that Skewscope has: raise that, as with JAVA_OPTS=-Xmx4g."
                                : advice),
                null);
    }

    /** Returns the exception to throw. Unless the partitioner failed, the program's output follows the message. */
    public RuntimeException toException(String output) {
        if (partitioning == null) {
            return new UserException("%s%s", message, output);
        }
        String key = partitioning.key;
        return new PartitionFailure(
                partitioning.kind,
                key == null ? null : new KeyLabel(key, List.of(key), false),
                partitioning.finding,
                message);
    }
}
