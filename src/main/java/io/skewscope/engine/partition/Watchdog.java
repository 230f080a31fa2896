package io.skewscope.engine.partition;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.base.io.OnExit;
import io.skewscope.base.io.Workers;
import io.skewscope.key.Key;
import io.skewscope.key.KeyFormat;
import io.skewscope.key.KeyLabel;
import io.skewscope.sandbox.Guard;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs work that calls users' code on another thread, and gives up on it if that code hangs, calls {@code System.exit}
 * or is stopped by the guard.
 */
public final class Watchdog {
    private static final int HANG_SECONDS = 10;
    /** Time is measured by counting polls, so that a paused JVM or a sleeping laptop is not mistaken for a hang. */
    private static final int LOOKS_A_SECOND = 10;

    private final List<CallTracker> trackers = new CopyOnWriteArrayList<>();
    private final Guard guard;

    public Watchdog(Guard guard) {
        this.guard = guard;
    }

    public Guard guard() {
        return guard;
    }

    /** Tracks calls into users' code. Only one thread at a time may use a tracker. */
    public final class CallTracker {
        private final String className;
        private final KeyFormat format;
        /** Increases on entering and on leaving a call, so it is odd during one. */
        private final AtomicLong step = new AtomicLong();

        private @Nullable Key key;
        private @Nullable Thread thread;
        private long stepAtLastLook;
        private int looksUnchanged;

        private CallTracker(String className, KeyFormat format) {
            this.className = className;
            this.format = format;
        }

        /** Marks the start of a call. The key is null while the class is being set up. */
        @SuppressWarnings("ReferenceEquality") // Storing the same references again would cost write barriers.
        public void enter(@Nullable Key calledOn) {
            if (key != calledOn) {
                key = calledOn;
            }
            if (thread != Thread.currentThread()) {
                thread = Thread.currentThread();
            }
            step.setRelease(step.getPlain() + 1);
        }

        /**
         * Marks the end of a call. Throws if the guard stopped the call, even if the user's class caught that error.
         */
        public void leave() {
            step.setRelease(step.getPlain() + 1);
            guard.throwIfStopped();
        }

        private boolean isExiting() {
            return step.get() % 2 == 1
                    && thread != null
                    && Arrays.stream(thread.getStackTrace())
                            .anyMatch(frame -> frame.getClassName().equals("java.lang.Runtime")
                                    && frame.getMethodName().equals("exit"));
        }

        private void look() {
            long now = step.get();
            looksUnchanged = now == stepAtLastLook && now % 2 == 1 ? looksUnchanged + 1 : 0;
            stepAtLastLook = now;
            if (OnExit.isHeld() && isExiting()) {
                throw failure("calls System.exit", ", which kills the map task.", "Return a partition instead.");
            }
            if (looksUnchanged >= HANG_SECONDS * LOOKS_A_SECOND) {
                throw failure(
                        "hangs: it did not return in " + HANG_SECONDS + " seconds",
                        ".",
                        "Look for a loop that never ends, or a wait for something outside the task.");
            }
        }

        private PartitionFailure failure(String what, String end, String fix) {
            KeyLabel label = key == null ? null : format.label(key);
            return new PartitionFailure(
                    PartitionFailure.Kind.THROWS,
                    label,
                    className + " " + what + PartitionFailure.on(label) + end,
                    fix);
        }
    }

    public CallTracker newTracker(String className, KeyFormat format) {
        CallTracker tracker = new CallTracker(className, format);
        trackers.add(tracker);
        return tracker;
    }

    /** Returns the work's result. Throws a {@code PartitionFailure} and abandons the work if a class hangs or exits. */
    public <T> T supervise(Supplier<T> work) {
        FutureTask<T> task = new FutureTask<>(work::get);
        OnExit hold = new OnExit(this::holdExitOfUserCode);
        Thread thread = new Thread(task, "supervised");
        thread.setDaemon(true);
        thread.start();
        try (hold) {
            while (true) {
                try {
                    T result = task.get(1000 / LOOKS_A_SECOND, TimeUnit.MILLISECONDS);
                    guard.throwIfStopped();
                    return result;
                } catch (TimeoutException stillRunning) {
                    guard.throwIfStopped();
                    trackers.forEach(CallTracker::look);
                }
            }
        } catch (ExecutionException | InterruptedException e) {
            guard.throwIfStopped();
            throw Workers.unchecked(requireNonNullElse(e.getCause(), e));
        }
    }

    private void holdExitOfUserCode() {
        if (trackers.stream().anyMatch(CallTracker::isExiting)) {
            OnExit.hold();
        }
    }
}
