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

/** The scratch folder through which our JVM and its children talk. On a cluster, each map task gets a copy. */
public record RunFolder(Path root) {
    /** Hadoop's patched classes, and the user's properties. */
    public Path patches() {
        return root.resolve("patches");
    }

    /** The jars and classes that were inside the job's jar. */
    public Path lib() {
        return root.resolve("lib");
    }

    /** Where the map tasks run, among their cache files. */
    public Path work() {
        return root.resolve("work");
    }

    /** How far the maps are, and then one line for each split that is being read. */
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

    /** What map tasks on another machine need of it. */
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

    /** Leaves a record for another JVM, under its class's name. */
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
