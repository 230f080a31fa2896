package io.skewscope.report.words;

import io.skewscope.base.text.Printable;
import io.skewscope.command.result.AnalyzeResult;
import io.skewscope.command.result.Assumptions;
import io.skewscope.command.result.Measured;
import io.skewscope.command.result.Predicted;
import io.skewscope.command.result.Unshuffled;
import io.skewscope.history.run.JobRun;
import io.skewscope.input.profile.MapRun;
import io.skewscope.job.InputFacts;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Names the job or the file that a report is about. */
public final class Subject {
    private Subject() {}

    public static String of(AnalyzeResult analysis) {
        if (analysis instanceof Measured measured) {
            JobRun.Identity run = measured.run().identity();
            return Printable.escaped(Stream.of(run.name(), run.id())
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElse(run.form().description()));
        }
        return analysis instanceof Predicted predicted
                ? of(predicted.assumptions())
                : Printable.escaped(((Unshuffled) analysis).plan().query());
    }

    public static String of(@Nullable Assumptions assumptions) {
        return assumptions == null
                ? ""
                : assumptions
                        .mapRun()
                        .map(MapRun::jobName)
                        .filter(name -> !name.isEmpty())
                        .map(Printable::escaped)
                        .orElse(of(assumptions.input()));
    }

    public static String of(InputFacts input) {
        return Printable.escaped(input.name());
    }
}
