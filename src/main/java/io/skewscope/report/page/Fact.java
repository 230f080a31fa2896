package io.skewscope.report.page;

import io.skewscope.report.findings.Step;
import org.jspecify.annotations.Nullable;

/** One statement of a report. Its term, such as "Cause", is null for a paragraph, and empty if it goes on from the last. */
public record Fact(@Nullable String term, String text, Kind kind) {
    public enum Kind {
        WORDS,
        /** Words that a full screen may leave out. */
        ASIDE,
        /** A line to paste, which is never wrapped. */
        CODE
    }

    static Fact of(Step step) {
        return new Fact("Next", step.text(), step.isCommand() ? Kind.CODE : Kind.WORDS);
    }

    public boolean isCode() {
        return kind == Kind.CODE;
    }
}
