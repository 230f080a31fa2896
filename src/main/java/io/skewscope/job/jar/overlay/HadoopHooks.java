package io.skewscope.job.jar.overlay;

import static java.util.Objects.requireNonNull;

import io.skewscope.sandbox.Guard;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.AbstractFileSystem;
import org.apache.hadoop.fs.DelegateToFileSystem;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.jspecify.annotations.Nullable;

/**
 * The methods that Hadoop's {@linkplain Patches patched} classes call in a child JVM. A file system that the program
 * gets from Hadoop is an {@link Overlay}. One that it constructs itself writes to the scratch folder if it is local,
 * and is stopped from writing otherwise.
 */
public final class HadoopHooks {
    private static @Nullable Changes changes;
    private static @Nullable Guard guard;

    private HadoopHooks() {}

    /** Sets up the hooks. Call this before any of Hadoop's or the user's code runs. */
    public static void start(Changes kept, Guard ofJvm) {
        // Tasks have class loaders of their own, so two may each load a connector, and register its metrics by one
        // name.
        DefaultMetricsSystem.setMiniClusterMode(true);
        changes = kept;
        guard = ofJvm;
        ofJvm.readThrough(kept::localPlaceOf);
    }

    public static Changes changes() {
        return requireNonNull(changes);
    }

    public static FileSystem overlay(FileSystem real, URI uri, Configuration configuration) throws IOException {
        if (!uri.getScheme().equals("file")) {
            return new Overlay(real, changes());
        }
        RawLocalFileSystem raw = new RawLocalFileSystem();
        raw.initialize(uri, configuration);
        raw.setWorkingDirectory(changes().workingFolder());
        // Hadoop casts a local file system, and the raw one inside it, to their classes.
        LocalFileSystem local = new LocalFileSystem(new Overlay(raw, changes())) {
            @Override
            public FileSystem getRaw() {
                return raw;
            }

            @Override
            public File pathToFile(Path path) {
                return raw.pathToFile(changes().locate(raw.makeQualified(path)));
            }
        };
        local.setConf(configuration);
        return local;
    }

    /** Wraps a file system of the {@code FileContext} API in an overlay. */
    public static AbstractFileSystem overlay(AbstractFileSystem real, URI uri, Configuration configuration)
            throws IOException, URISyntaxException {
        FileSystem files = FileSystem.newInstance(uri, configuration);
        return new DelegateToFileSystem(
                real.getUri(),
                files instanceof LocalFileSystem local ? local.getRawFileSystem() : files,
                configuration,
                uri.getScheme(),
                false) {
            @Override
            public int getUriDefaultPort() {
                return real.getUriDefaultPort();
            }

            @Override
            public boolean isValidName(String name) {
                return real.isValidName(name);
            }
        };
    }

    public static Path divert(RawLocalFileSystem files, Path path) {
        return new Path(divert(files.pathToFile(path)).toURI());
    }

    public static File divert(File file) {
        return changes().isScratch(file.toPath())
                ? file
                : changes().shadow(new Path(file.getAbsoluteFile().toURI())).toFile();
    }

    public static String divert(String fileName) {
        return divert(new File(fileName)).getPath();
    }

    /** Stops a call that would change HDFS through a client that the program constructed itself. */
    @SuppressWarnings("DoNotCallSuggester") // Only patched classes call it.
    public static void refuse(String call) {
        throw requireNonNull(guard).stopRemoteChange("HDFS, by the call " + call);
    }
}
