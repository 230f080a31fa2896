package io.skewscope.model.plan;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** What a job waits for: the heaviest task of each of its stages, one after the other. */
final class CriticalPath {
    /** Stages matter once they add this share to the path. */
    private static final double LEAST_SHARE = 0.1;

    /** In a real run at least this long, stages must also have run for {@link #LEAST_SHARE_OF_TIME} of it. */
    private static final double LONG_RUN_SECONDS = 600;

    private static final double LEAST_SHARE_OF_TIME = 0.02;

    /** The sum of the heaviest tasks, in records. */
    final double records;

    /** How long a real run had stages to run, or 0 for a prediction. An idle notebook's pauses do not count. */
    final double seconds;

    CriticalPath(List<StageSummary> stages) {
        records = stages.stream()
                .flatMap(stage -> Stream.ofNullable(stage.size()))
                .mapToDouble(size -> size.heaviestTask() + size.maps().perTask())
                .sum();
        List<StageSummary.Span> spans =
                stages.stream().flatMap(stage -> stage.span().stream()).toList();
        seconds = Math.min(
                spans.stream().mapToDouble(StageSummary.Span::finish).max().orElse(0),
                spans.stream().mapToDouble(StageSummary.Span::seconds).sum());
    }

    /**
     * Returns the ids of the stages that, with all the lesser ones, add too little to the path. Summing them keeps
     * a stream of many skewed batches from passing because each is small.
     */
    Set<Integer> tooSmall(Stream<StageSummary> stages, ToDoubleFunction<StageSummary> added) {
        Set<Integer> small = new HashSet<>();
        double sum = 0;
        double time = 0;
        for (StageSummary stage :
                stages.sorted(Comparator.comparingDouble(added)).toList()) {
            sum += added.applyAsDouble(stage);
            time += stage.span().map(StageSummary.Span::seconds).orElse(seconds);
            if (sum <= LEAST_SHARE * records || (seconds >= LONG_RUN_SECONDS && time < LEAST_SHARE_OF_TIME * seconds)) {
                small.add(stage.id());
            }
        }
        return small;
    }
}
