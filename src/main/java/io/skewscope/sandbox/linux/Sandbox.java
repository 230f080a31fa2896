package io.skewscope.sandbox.linux;

import static java.util.Objects.requireNonNull;

import com.sun.jna.Native;
import io.skewscope.base.io.FileChange;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * A thread that starts contained processes. Each of their {@link Syscall}s waits for a {@link Judge}'s answer, so that
 * an error can name the path or address. Landlock, where available, also stops a process that swaps a path after that
 * answer.
 */
public final class Sandbox {
    // These are the ioctl requests of a seccomp listener, and the size of struct seccomp_notif in longs.
    private static final long RECEIVE = 0xc0502100L;
    private static final long ANSWER = 0xc0182101L;
    private static final int REQUEST_LONGS = 10;

    private static final long GO_ON = 1L << 32;
    private static final long ACCESS_DENIED = -13 & 0xffffffffL;
    private static final int EINTR = 4;
    private static final int ENOENT = 2;

    /** Decides on system calls. Each method throws a {@code SecurityException} to refuse the call. */
    public interface Judge {
        void changes(long processId, FileChange change, Path file);

        void connects(long processId, String address);
    }

    private final ExecutorService starter = Executors.newSingleThreadExecutor(work -> daemon(work, "sandbox"));

    private Sandbox() {}

    /**
     * Returns a sandbox, or empty unless this is Linux 5.5 or later on x86-64 or ARM64. Older kernels can't let a held
     * call continue.
     */
    public static Optional<Sandbox> create(Path scratch, Judge judge) {
        if (!Libc.load(scratch) || System.getProperty("os.version").matches("([0-4]|5\\.[0-4])\\b.*")) {
            return Optional.empty();
        }
        Sandbox sandbox = new Sandbox();
        int listener = sandbox.run(() -> {
            Landlock.confineThread(scratch);
            return SeccompFilter.install();
        });
        if (listener < 0) {
            sandbox.starter.shutdown();
            return Optional.empty();
        }
        daemon(() -> answerCalls(listener, judge), "sandbox-judge").start();
        return Optional.of(sandbox);
    }

    /** Runs the work on the contained thread, and rethrows whatever it throws. */
    @SuppressWarnings("unchecked")
    public <T, E extends Throwable> T run(Callable<T> work) throws E {
        try {
            return starter.submit(work).get();
        } catch (ExecutionException e) {
            throw (E) requireNonNull(e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw (E) new InterruptedIOException();
        }
    }

    private static Thread daemon(Runnable work, String name) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        return thread;
    }

    private static void answerCalls(int listener, Judge judge) {
        while (true) {
            // The longs hold the id; thread and flags; call number and architecture; instruction; and six arguments.
            long[] request = new long[REQUEST_LONGS];
            if (Libc.call("ioctl", listener, RECEIVE, request) == 0) {
                HeldCall call = new HeldCall(
                        (int) request[1],
                        (int) request[2],
                        Arrays.stream(request, 4, REQUEST_LONGS).boxed().toList());
                Libc.call("ioctl", listener, ANSWER, new long[] {
                    request[0], 0, isAllowed(call, judge) ? GO_ON : ACCESS_DENIED
                });
            } else if (Native.getLastError() != EINTR && Native.getLastError() != ENOENT) {
                // Without a listener, every held call fails.
                Libc.call("close", listener);
                return;
            }
        }
    }

    /** Returns whether the judge allows the call. A call whose arguments can't be read is refused. */
    private static boolean isAllowed(HeldCall call, Judge judge) {
        try {
            call.showTo(judge);
            return true;
        } catch (IOException | RuntimeException refused) {
            return false;
        }
    }
}
