package io.skewscope.base.error;

import com.google.errorprone.annotations.FormatMethod;

/**
 * Thrown when a row has no usable key or value. The reader adds the file and line, and then stops or counts the row as
 * skipped.
 */
public final class BadRow extends RuntimeException {
    private final Message reason;

    public BadRow(String reason) {
        this("%s", reason);
    }

    @FormatMethod
    public BadRow(String template, Object... arguments) {
        super(template, null, false, false);
        reason = Message.of(template, arguments);
    }

    public Message reason() {
        return reason;
    }
}
