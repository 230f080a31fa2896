package io.skewscope.base.classes;

import io.skewscope.base.error.Message;
import io.skewscope.base.error.UserException;
import java.io.IOException;
import java.net.URLClassLoader;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;

/** Finds the file system for a URI's scheme among the user's own jars. Skewscope bundles none for an object store. */
public final class Connectors {
    /** Hadoop keeps its connectors in the first of these folders up to 3.4, and what they need in the second. */
    private static final List<String> FOLDERS_OF_HOME =
            List.of("share/hadoop/tools/lib/*", "share/hadoop/common/lib/*");

    private static final Map<String, String> USUAL_JARS = Map.of(
            "s3a", "hadoop-aws, the AWS SDK's bundle and commons-lang3",
            "gs", "gcs-connector or hadoop-gcp",
            "abfs", "hadoop-azure",
            "abfss", "hadoop-azure");

    /** It is never closed, since Hadoop caches file systems for the life of the JVM. */
    private static final ClassLoader LOADER = new URLClassLoader(
            ClassPaths.urls(
                    Stream.concat(ofClassPath().stream(), ofHome().stream()).toList()),
            Connectors.class.getClassLoader());

    private Connectors() {}

    /** Returns the entries of {@code HADOOP_CLASSPATH} that exist. */
    public static List<String> ofClassPath() {
        return ClassPaths.existing(
                Stream.ofNullable(System.getenv("HADOOP_CLASSPATH")).toList());
    }

    public static List<String> ofHome() {
        String home = System.getenv("HADOOP_HOME");
        return home == null || home.isEmpty()
                ? List.of()
                : ClassPaths.existing(FOLDERS_OF_HOME.stream()
                        .map(folder -> home + "/" + folder)
                        .toList());
    }

    public static ClassLoader loader() {
        return LOADER;
    }

    /** Makes sure that the configuration gives a file system for the scheme, or says what is missing. */
    public static void require(String scheme, Configuration configuration) {
        try {
            FileSystem.getFileSystemClass(scheme, configuration);
        } catch (IOException | RuntimeException | LinkageError e) {
            configuration.setClass(
                    "fs." + scheme + ".impl",
                    registered(scheme).orElseThrow(() -> missing(scheme, e)),
                    FileSystem.class);
        }
    }

    /** Looks for a connector that registers its scheme as a service, which Hadoop does only on its own class path. */
    private static Optional<Class<?>> registered(String scheme) {
        Iterator<FileSystem> all = ServiceLoader.load(FileSystem.class, LOADER).iterator();
        while (true) {
            try {
                if (!all.hasNext()) {
                    return Optional.empty();
                }
                FileSystem files = all.next();
                if (files.getScheme().equals(scheme)) {
                    return Optional.of(files.getClass());
                }
            } catch (ServiceConfigurationError | LinkageError | UnsupportedOperationException broken) {
                // As in Hadoop, one broken connector must not hide the others.
            }
        }
    }

    public static UserException missing(String scheme, Throwable cause) {
        Throwable root = ExceptionUtils.getRootCause(cause);
        return new UserException(
                Message.of(
                        "%s:// needs a Hadoop connector, and %s. Put %s on HADOOP_CLASSPATH, or set HADOOP_HOME to a Hadoop that has it.%s",
                        scheme,
                        root instanceof ClassNotFoundException
                                ? "a class of it is missing (" + UserException.reason(root) + ")"
                                : "none was found",
                        USUAL_JARS.getOrDefault(scheme, "its jar"),
                        scheme.matches("s3n?") ? " Outside EMR, write s3a:// for S3." : ""),
                cause);
    }
}
