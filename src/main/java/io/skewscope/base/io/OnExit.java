package io.skewscope.base.io;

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
}
