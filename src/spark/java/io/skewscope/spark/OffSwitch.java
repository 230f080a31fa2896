package io.skewscope.spark;

import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.LoggerFactory;

/** Switches the recorder off in this JVM at its first fault, with one line in the log, so that the job goes on. */
final class OffSwitch {
    private static final AtomicBoolean OFF = new AtomicBoolean();

    private OffSwitch() {}

    static boolean isOn() {
        return !OFF.get();
    }

    /** Does the work, unless the recorder is off. */
    static void attempt(Runnable work) {
        try {
            if (isOn()) {
                work.run();
            }
        } catch (Exception | LinkageError | AssertionError | StackOverflowError e) {
            trip(e);
        }
    }

    /** Only the recorder's own messages are logged, since another exception's may quote a key. */
    static void trip(Throwable fault) {
        if (!OFF.getAndSet(true)) {
            LoggerFactory.getLogger(KeyRecorder.class)
                    .warn(
                            "Skewscope's key recorder is off, and the job goes on without it: {}",
                            fault instanceof UnsupportedOperationException || fault instanceof LinkageError
                                    ? fault.toString()
                                    : fault.getClass().getName());
        }
    }
}
