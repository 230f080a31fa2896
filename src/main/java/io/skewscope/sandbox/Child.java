package io.skewscope.sandbox;

import io.skewscope.base.error.Setting;
import io.skewscope.base.io.ScratchFolder;
import io.skewscope.base.io.Serialized;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.io.FileUtils;

/**
 * A {@link GuardedJvm} as its own main class sees it. The guard is inactive until {@link Guard#coverWholeJvm} is
 * called.
 */
public record Child(Path folder, Guard guard) {

    private static final int DELETE_TRIES = 20;

    /** Attaches this JVM to its parent. When the parent ends, for any reason, this JVM removes the folder and halts. */
    public static Child attach(String[] arguments) {
        Path folder = Path.of(arguments[0]);
        InputStream lifeline = System.in;
        System.setIn(InputStream.nullInputStream());
        Thread watcher = new Thread(() -> endWith(lifeline, ScratchFolder.around(folder)), "lifeline");
        watcher.setDaemon(true);
        watcher.start();
        Set<Allowance> allowed =
                Arrays.stream(arguments).skip(1).map(Allowance::valueOf).collect(Collectors.toSet());
        return new Child(folder, new Guard(Subject.JOB, () -> folder, allowed, why -> {
            try {
                Files.write(folder.resolve(ChildProcess.STOP_FILE), Serialized.write(why));
            } catch (IOException e) {
                System.err.println(why.text(Setting::name));
            }
            halt(1);
        }));
    }

    private static void endWith(InputStream lifeline, Path folder) {
        try {
            lifeline.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            // A broken pipe, like the end of the stream, means that the parent is gone.
        }
        GuardedCalls.leaveThreadUnchecked();
        ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
        // The program's threads may still be writing to the folder.
        for (int tries = 0; tries < DELETE_TRIES && Files.exists(folder); tries++) {
            FileUtils.deleteQuietly(folder.toFile());
        }
        halt(1);
    }

    /** Ends this JVM without running any more of the user's code, such as a {@code finally} or a shutdown hook. */
    public static void halt(int exitCode) {
        System.out.flush();
        ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
        Runtime.getRuntime().halt(exitCode);
    }
}
