package io.skewscope.spark;

import io.skewscope.job.query.spark.QueryMain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Answers one {@code --sql} after another in the same JVM, without the guard. It takes each folder from a named pipe. */
public final class ResidentDriver {
    private ResidentDriver() {}

    public static void main(String[] pipes) throws IOException {
        var unused = ProcessHandle.current()
                .parent()
                .orElseThrow()
                .onExit()
                .thenRun(() -> Runtime.getRuntime().halt(0));
        while (true) {
            QueryMain.answer(Path.of(Files.readString(Path.of(pipes[0])).strip()), allowed -> {});
            Files.writeString(Path.of(pipes[1]), "");
        }
    }
}
