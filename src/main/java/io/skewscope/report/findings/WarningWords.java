package io.skewscope.report.findings;

import io.skewscope.advice.check.CheckWarning;
import io.skewscope.base.error.Message;
import io.skewscope.base.error.Warning;
import io.skewscope.command.result.Caveat;
import io.skewscope.command.result.Result;
import io.skewscope.engine.partition.ShuffleWarning;
import io.skewscope.history.run.RunWarning;
import io.skewscope.input.row.InputWarning;
import io.skewscope.job.JobWarning;
import io.skewscope.report.words.Syntax;
import java.util.List;

/** Puts any warning into words. */
public final class WarningWords {
    private WarningWords() {}

    public static List<String> of(Result result, Syntax syntax) {
        return result.warnings().stream()
                .map(warning -> syntax.text(of(warning, syntax)))
                .toList();
    }

    static Message of(Warning warning, Syntax syntax) {
        if (warning instanceof InputWarning input) {
            return InputWords.of(input);
        } else if (warning instanceof ShuffleWarning shuffle) {
            return ShuffleWords.of(shuffle);
        } else if (warning instanceof RunWarning run) {
            return RunWords.of(run);
        } else if (warning instanceof JobWarning job) {
            return JobWords.of(job, syntax);
        } else if (warning instanceof CheckWarning check) {
            return CheckWords.of(check);
        } else if (warning instanceof Caveat caveat) {
            return CaveatWords.of(caveat);
        }
        throw unworded(warning);
    }

    /**
     * Returns the error for a finding that has no wording. Java 17 can't prove that a chain of {@code instanceof} tests
     * covers a sealed type, so {@code ArchitectureTest} checks that.
     */
    static IllegalArgumentException unworded(Object finding) {
        return new IllegalArgumentException("no words for " + finding.getClass());
    }
}
