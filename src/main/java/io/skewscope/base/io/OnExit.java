package io.skewscope.base.io;

import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;

/** Runs an action if the JVM exits, as on Ctrl-C, before this object is closed. */
public final class OnExit implements AutoCloseable {
    private static final long POLL_NANOS = 10_000_000;
    private static volatile boolean isHeld;

    private final Thread hook;

    public OnExit(Runnable action) {
        hook = new Thread(action, "on-exit");
        Runtime.getRuntime().addShutdownHook(hook);
    }

    @Override
    public void close() {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException exiting) {
            // The hook is running already.
        }
    }

    /**
     * Waits for the end if the JVM is exiting, unless that exit is {@link #hold held}. Its hooks end child processes and remove files, and what a thread makes of
     * that is no result and no error to report.
     */
    public static void yieldToExit() {
        try {
            new OnExit(() -> {}).close();
        } catch (IllegalStateException exiting) {
            while (!isHeld) {
                LockSupport.parkNanos(POLL_NANOS);
            }
        }
    }

    /** In an action, blocks the exit forever, so that the program can report on it. Only a halt then ends the JVM. */
    public static void hold() {
        isHeld = true;
        new Semaphore(0).acquireUninterruptibly();
    }

    public static boolean isHeld() {
        return isHeld;
    }
}
