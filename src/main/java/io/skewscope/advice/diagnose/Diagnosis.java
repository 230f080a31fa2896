package io.skewscope.advice.diagnose;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The verdict with its causes, the costliest first. */
public record Diagnosis(Verdict verdict, List<Cause> causes, List<Remark> remarks) {
    public Diagnosis {
        causes = causes.stream()
                .sorted(Comparator.comparingDouble(Cause::cost).reversed())
                .toList();
    }

    public boolean has(Cause.Kind kind) {
        return causes.stream().anyMatch(cause -> cause.kind() == kind);
    }

    Diagnosis withIfSkewed(Optional<Remark.Adaptive> remark) {
        return verdict == Verdict.SKEWED
                ? new Diagnosis(
                        verdict,
                        causes,
                        Stream.concat(remarks.stream(), remark.stream()).toList())
                : this;
    }
}
