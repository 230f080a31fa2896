package io.skewscope.history;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.error.UserException;
import io.skewscope.load.ReducePhase;
import io.skewscope.load.Timing;
import io.skewscope.text.Shown;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The stages of a Spark application that read a shuffle. A stage that was skipped is never submitted, and so is not here. */
final class SparkApplication {
    boolean cut;

    private final String source;
    private final NavigableMap<Integer, SparkStage> stages = new TreeMap<>();
    /** Hosts, executors and errors repeat, so each is kept once. */
    private final Map<String, String> texts = new HashMap<>();

    private final Map<String, Integer> coresOfExecutor = new HashMap<>();
    private @Nullable String id;
    private @Nullable String name;
    private boolean ended;

    SparkApplication(String source) {
        this.source = source;
    }

    void accept(String kind, JsonNode event) {
        JsonNode info = event.path("Stage Info");
        SparkStage stage =
                stages.get((info.isObject() ? info : event).path("Stage ID").asInt(-1));
        if (kind.equals("SparkListenerApplicationStart")) {
            id = JsonStreams.text(event, "App ID");
            name = JsonStreams.text(event, "App Name");
        } else if (kind.equals("SparkListenerExecutorAdded")) {
            coresOfExecutor.put(
                    event.path("Executor ID").asText(),
                    Math.max(1, event.path("Executor Info").path("Total Cores").asInt()));
        } else if (kind.equals("SparkListenerApplicationEnd")) {
            ended = true;
        } else if (kind.equals("SparkListenerStageSubmitted")
                && !info.path("Parent IDs").isEmpty()) {
            stages.computeIfAbsent(info.path("Stage ID").asInt(), stageId -> new SparkStage(info)).status = "RUNNING";
        } else if (kind.equals("SparkListenerStageCompleted") && stage != null) {
            stage.status = info.has("Failure Reason") ? "FAILED" : "SUCCEEDED";
        } else if (kind.equals("SparkListenerTaskEnd") && stage != null) {
            stage.taskEnded(event, text -> texts.computeIfAbsent(text, same -> same));
        }
    }

    /** The stage that is asked for, or the one that lost most time to imbalance. */
    RunDraft draft(@Nullable Integer wanted) {
        List<JobRun.Stage> ranked = stages.values().stream()
                .filter(SparkStage::readsShuffle)
                .map(this::summary)
                .sorted(Comparator.comparingDouble(stage -> -requireNonNullElse(stage.lostSeconds(), -1.0)))
                .toList();
        if (ranked.isEmpty()) {
            throw new UserException(source + ": no stage has read a shuffle"
                    + (ended
                            ? ", so none can be skewed by its keys."
                            : " yet, and the log is unfinished. Try again when the application has got further."));
        }
        SparkStage stage = stages.get(wanted == null ? ranked.get(0).id() : wanted);
        if (stage == null) {
            throw new UserException(source + ": stage " + wanted
                    + " read no shuffle, was skipped or does not exist. Pass --stage with one of "
                    + Shown.list(ranked.stream()
                            .map(known -> Integer.toString(known.id()))
                            .toList()) + ".");
        }
        RunDraft run = stage.draft(source, coresOfExecutor);
        run.id = id;
        run.name = name;
        run.stages = new JobRun.Stages(stage.id, stage.renumbered, ranked);
        if (!ended || cut) {
            run.warnings.add("The event log is unfinished, so later stages are missing.");
        }
        if (stage.renumbered) {
            run.warnings.add(
                    "Adaptive execution merged or split this stage's partitions, so these are its tasks, not hash partitions.");
        }
        return run;
    }

    private JobRun.Stage summary(SparkStage stage) {
        ReducePhase phase =
                stage.draft(source, coresOfExecutor).build(null, null).phase();
        Timing timing = phase.timing();
        Double balanced = timing == null ? null : timing.balancedSeconds();
        return new JobRun.Stage(
                stage.id,
                stage.name,
                requireNonNullElse(phase.count(), 0),
                phase.imbalance(),
                timing == null || balanced == null ? null : timing.makespanSeconds() - balanced);
    }
}
