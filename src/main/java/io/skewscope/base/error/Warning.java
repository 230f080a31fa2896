package io.skewscope.base.error;

import com.google.errorprone.annotations.FormatMethod;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something that the reader of a report should know, worded where it is found. */
public record Warning(Code code, Message message) implements Serializable {
    /** Marks the warnings that other code acts on. */
    public enum Code {
        OTHER,
        SKIPPED_ROWS,
        /** A listing or a table that was copied from a screen lacks some of its rows. */
        PARTIAL_LISTING,
        /** The run had the recorder, which did not record this stage. */
        UNRECORDED,
        UNRECORDED_RDD,
        /** A recording's counts are less sure than the recorder means them to be. */
        ROUGH_RECORDING;

        public boolean isIn(List<Warning> warnings) {
            return warnings.stream().anyMatch(warning -> warning.code == this);
        }
    }

    @FormatMethod
    public static Warning of(String template, @Nullable Object... arguments) {
        return new Warning(Code.OTHER, Message.of(template, arguments));
    }

    public Warning as(Code other) {
        return new Warning(other, message);
    }
}
