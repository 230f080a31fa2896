package io.skewscope.engine.user;

import io.skewscope.base.classes.ClassPaths;
import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.text.Printable;
import io.skewscope.engine.hadoop.HadoopPartitioner;
import io.skewscope.engine.hadoop.key.WritableType;
import io.skewscope.engine.partition.Failures;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Everything needed to call a user's partitioner, in this JVM or another.
 *
 * @param keyClass the user's own key class, or null for the Writable of {@code keyType}
 * @param usualValue a typical value in hex if values are serialized as the job's own, or null if they are made from
 *     text
 */
public record ClassSpec(
        List<String> classpath,
        String partitionerClass,
        @Nullable String keyClass,
        int keyColumns,
        WritableType keyType,
        Map<String, String> properties,
        @Nullable String usualValue)
        implements Serializable {
    ClassSpec with(Map<String, String> others) {
        return new ClassSpec(classpath, partitionerClass, keyClass, keyColumns, keyType, others, usualValue);
    }

    /**
     * Returns whether a key is a {@code Group}, which holds the serialized object, instead of constructor arguments.
     */
    boolean takesGroups() {
        return keyColumns == 0;
    }

    /** Loads a class without running any of its code. A nested class may be named with a dot. */
    static Class<?> load(String name, ClassLoader loader) {
        for (String binary = name; ; binary = binary.replaceFirst("\\.(?=[^.]*$)", "\\$")) {
            try {
                Class<?> type = Class.forName(binary, false, loader);
                var unused = type.getDeclaredConstructors(); // Linking reveals any missing class now.
                return type;
            } catch (ClassNotFoundException e) {
                if (binary.indexOf('.') < 0) {
                    throw new UserException(
                            Message.of(
                                    "The class %s was not found. Give its full name, and its jar or folder with %s.",
                                    Printable.escaped(name), Setting.CLASSPATH),
                            e);
                }
            } catch (UnsupportedClassVersionError e) {
                throw new UserException(
                        name + " is compiled for a newer Java than this one ("
                                + Runtime.version().feature() + "). Run Skewscope on that Java.",
                        e);
            } catch (LinkageError e) {
                throw Failures.missing(name, e);
            }
        }
    }

    /** Returns whether the partitioner is one of Hadoop's own, which never read a value. */
    public boolean isHadoops() {
        return HadoopPartitioner.named(partitionerClass).isPresent();
    }

    public String simpleName() {
        return ClassPaths.simpleName(partitionerClass);
    }
}
