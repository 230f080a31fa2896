package io.skewscope.job.jar.child;

import io.skewscope.base.guard.GuardedJvm;
import io.skewscope.base.io.Serialized;
import io.skewscope.job.jar.overlay.Changes;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The scratch folder through which Skewscope's JVM and its child JVMs exchange files. On a cluster, each map task gets
 * a copy.
 */
public record RunFolder(Path root) {
    /** Returns the folder that holds Hadoop's patched classes and the user's properties. */
    public Path patches() {
        return root.resolve("patches");
    }

    /** Returns the folder for the jars and classes from inside the job's jar, and for copies of its cache files. */
    public Path lib() {
        return root.resolve("lib");
    }

    /** Returns the map tasks' working folder, which holds their cache files. */
    public Path work() {
        return root.resolve("work");
    }

    /** Returns the file that holds the serialized {@link MapProgress}. */
    Path progress() {
        return root.resolve("progress");
    }

    Path counts() {
        return root.resolve("counts");
    }

    Path temporary() {
        return GuardedJvm.temporaryFolder(root);
    }

    Path jobFile() {
        return root.resolve("job.xml");
    }

    Path splitFile() {
        return root.resolve("job.split");
    }

    /** Returns the parts of this folder that map tasks on another machine need. */
    public List<Path> ofTheJob() {
        return Stream.of(
                        patches(),
                        lib(),
                        jobFile(),
                        splitFile(),
                        root.resolve(Changes.FOLDER),
                        file(SubmittedJob.class))
                .filter(Files::exists)
                .toList();
    }

    /** Saves a value for another JVM to read, in a file that is named after the value's class. */
    public void put(Serializable value) throws IOException {
        Files.write(file(value.getClass()), Serialized.write(value));
    }

    public <T> Optional<T> get(Class<T> type) throws IOException {
        return Files.exists(file(type))
                ? Optional.of(Serialized.read(Files.readAllBytes(file(type)), type))
                : Optional.empty();
    }

    private Path file(Class<?> type) {
        return root.resolve(type.getName());
    }
}
