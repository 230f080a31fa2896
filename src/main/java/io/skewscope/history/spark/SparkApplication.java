package io.skewscope.history.spark;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.base.error.UserException;
import io.skewscope.history.read.JsonStreams;
import io.skewscope.history.read.RunBuilder;
import io.skewscope.history.read.StagedRun;
import io.skewscope.history.run.DumpForm;
import io.skewscope.history.run.JobRun;
import io.skewscope.history.run.NoShuffleStage;
import io.skewscope.history.run.RunWarning;
import io.skewscope.model.plan.StageRanking;
import io.skewscope.model.plan.StageSummary;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Collects the stages of a Spark application that read a shuffle. Spark never submits a skipped stage, so those are
 * absent.
 */
public final class SparkApplication implements StagedRun {

    private final String source;
    private final NavigableMap<Integer, SparkStage> stages = new TreeMap<>();
    /** Hosts, executors and errors repeat, so each is kept once. */
    private final Map<String, String> texts = new HashMap<>();

    private final Map<String, Integer> coresOfExecutor = new HashMap<>();
    private @Nullable String id;
    private @Nullable String name;
    private boolean ended;
    private final BitSet tasksSeen = new BitSet();
    private final Set<RunWarning> gaps = new LinkedHashSet<>();
    private int lastFile = -1;
    private @Nullable String damagedAt;
    private final SparkPlans plans = new SparkPlans();
    private final Map<String, String> settings = new HashMap<>();

    /** Whether Spark has dropped finished jobs from the log. */
    boolean compacted;

    SparkApplication(String source) {
        this.source = source;
    }

    /** Notes the start of a file, and warns of a gap. The number is the file's index in a rolling log, or else 0. */
    void startFile(String file, int number) {
        if (number > Math.max(lastFile, 0) + 1 && lastFile != 0) {
            gaps.add(new RunWarning.MissingLogFile(file));
        }
        lastFile = number;
    }

    void stopAt(String place, boolean isDamage) {
        damagedAt = damagedAt == null && isDamage ? place : damagedAt;
        gaps.add(new RunWarning.DamagedLog(place));
    }

    void accept(String kind, JsonNode event) {
        JsonNode info = event.path("Stage Info");
        SparkStage stage =
                stages.get((info.isObject() ? info : event).path("Stage ID").asInt(-1));
        if (kind.equals("SparkListenerApplicationStart")) {
            if (id != null && !id.equals(JsonStreams.text(event, "App ID"))) {
                throw new UserException(source + ": this holds the logs of several applications. Pass one at a time.");
            }
            id = JsonStreams.text(event, "App ID");
            name = JsonStreams.text(event, "App Name");
        } else if (kind.equals("SparkListenerExecutorAdded")) {
            coresOfExecutor.put(
                    event.path("Executor ID").asText(),
                    Math.max(1, event.path("Executor Info").path("Total Cores").asInt()));
        } else if (kind.equals("SparkListenerEnvironmentUpdate")) {
            Optional.ofNullable(JsonStreams.text(event.path("System Properties"), "user.timezone"))
                    .ifPresent(zone -> settings.put("spark.sql.session.timeZone", zone));
            settings.putAll(settingsIn(event.path("Spark Properties")));
        } else if (event.has("sparkPlanInfo")) {
            plans.add(event.path("sparkPlanInfo"));
        } else if (kind.equals("SparkListenerApplicationEnd")) {
            ended = true;
        } else if (kind.equals("SparkListenerStageSubmitted")
                && !info.path("Parent IDs").isEmpty()) {
            stages.computeIfAbsent(
                            info.path("Stage ID").asInt(),
                            stageId -> new SparkStage(info, plans, settingsIn(event.path("Properties"))))
                    .status = "RUNNING";
        } else if (kind.equals("SparkListenerStageCompleted")) {
            plans.stageCompleted(info);
            if (stage != null) {
                stage.status = info.has("Failure Reason") ? "FAILED" : "SUCCEEDED";
            }
        } else if (kind.equals("SparkListenerTaskEnd")
                && stage != null
                && isNew(event.path("Task Info").path("Task ID").asInt(-1))) {
            stage.taskEnded(event, text -> texts.computeIfAbsent(text, same -> same));
        }
    }

    /** Returns whether this task's end is new. It may appear twice if its output is lost or a file is given twice. */
    private boolean isNew(int taskId) {
        boolean fresh = taskId < 0 || !tasksSeen.get(taskId);
        if (taskId >= 0) {
            tasksSeen.set(taskId);
        }
        return fresh;
    }

    /** Returns the application's settings, overridden by those of the given properties that a report uses. */
    private Map<String, String> settingsIn(JsonNode properties) {
        Map<String, String> all = new HashMap<>(settings);
        properties.forEachEntry((setting, value) -> {
            if (setting.startsWith("spark.sql.adaptive.") || setting.equals("spark.sql.session.timeZone")) {
                all.put(setting, value.asText());
            }
        });
        return Map.copyOf(all);
    }

    @Override
    public RunBuilder builder(@Nullable String wanted) {
        StageRanking ranked = new StageRanking(stages.values().stream()
                .filter(SparkStage::readsShuffle)
                .map(this::summary)
                .toList());
        if (ranked.isEmpty() && damagedAt != null) {
            throw new UserException(
                    damagedAt + ": the log is damaged here, before any stage that reads a shuffle. Copy it again.");
        }
        if (ranked.isEmpty()) {
            throw new NoShuffleStage(
                    source + ": no stage has read a shuffle"
                            + (compacted
                                    ? ", but the log is compacted, and Spark has dropped its finished jobs. Unset spark.history.fs.eventLog.rolling.maxFilesToRetain to keep them."
                                    : ended
                                            ? ", so none can be skewed by its keys."
                                            : " yet, and the log is unfinished or damaged. Copy it again when the application has got further."),
                    new JobRun.Identity(id, name, null, DumpForm.SPARK),
                    ended && !compacted);
        }
        SparkStage stage = wanted != null && wanted.matches("\\d{1,9}") && stages.containsKey(Integer.valueOf(wanted))
                ? stages.get(Integer.valueOf(wanted))
                : null;
        stage = stage != null
                ? stage
                : requireNonNull(stages.get(ranked.choose(wanted, source).id()));
        RunBuilder run = stage.builder(source, coresOfExecutor);
        run.id = id;
        run.name = name;
        run.stages = new JobRun.Stages(
                stage.id,
                stage.name,
                ranked.worstFirst(),
                new JobRun.Reading(stage.plan(), stage.rdds.renumbered, stage.wasSplit(), stage.rdds.isPython),
                compacted && wanted == null);
        if (compacted) {
            run.warnings.add(RunWarning.Limitation.COMPACTED_LOG);
        }
        run.warnings.addAll(gaps);
        if (!ended && gaps.isEmpty()) {
            run.warnings.add(RunWarning.Limitation.UNFINISHED_LOG);
        }
        if (stage.rdds.renumbered) {
            run.warnings.add(RunWarning.Limitation.RENUMBERED_TASKS);
        }
        return run;
    }

    private StageSummary summary(SparkStage stage) {
        return JobRun.summarise(
                stage.id,
                stage.name,
                stage.builder(source, coresOfExecutor).build(null, null).phase(),
                false);
    }
}
