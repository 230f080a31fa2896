package io.skewscope.job.jar.child;

import io.skewscope.base.io.Serialized;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.util.List;

/** How many map tasks are done, including fractions of the running ones, and which splits are being read. */
public record MapProgress(double done, List<Integer> running) implements Serializable {
    /** Replaces the file by an atomic rename, since the parent JVM may read it at any moment. */
    public static void write(RunFolder folder, MapProgress progress) throws IOException {
        Files.move(
                Files.write(folder.temporary().resolve("progress"), Serialized.write(progress)),
                folder.progress(),
                StandardCopyOption.ATOMIC_MOVE);
    }

    public static MapProgress read(RunFolder folder) {
        try {
            return Serialized.read(Files.readAllBytes(folder.progress()), MapProgress.class);
        } catch (IOException notYet) {
            return new MapProgress(0, List.of());
        }
    }
}
