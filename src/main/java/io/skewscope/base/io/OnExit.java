package io.skewscope.base.io;

import java.util.concurrent.locks.LockSupport;

/** Runs an action if the JVM exits, as on Ctrl-C, before this object is closed. */
public final class OnExit implements AutoCloseable {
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
     * Never returns if the JVM is exiting. Its hooks end child processes and remove files, and what a thread makes of
     * that is no result and no error to report.
     */
    public static void yieldToExit() {
        try {
            new OnExit(() -> {}).close();
        } catch (IllegalStateException exiting) {
            while (true) {
                LockSupport.park();
            }
        }
    }
}
