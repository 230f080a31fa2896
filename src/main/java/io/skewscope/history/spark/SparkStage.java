package io.skewscope.history.spark;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.base.text.Printable;
import io.skewscope.engine.catalog.Engines;
import io.skewscope.engine.remedy.PartialAggregation;
import io.skewscope.history.read.AttemptBuilder;
import io.skewscope.history.read.RunBuilder;
import io.skewscope.history.read.TaskBuilder;
import io.skewscope.history.run.DumpForm;
import io.skewscope.history.run.RunWarning;
import io.skewscope.model.load.TaskMetrics;
import io.skewscope.model.plan.StagePlan;
import io.skewscope.model.time.Attempt;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Collects one stage over all its attempts, keeping a small record for each task attempt that ended. */
final class SparkStage {
    private static final Set<String> KILLS = Set.of("TaskKilled", "TaskCommitDenied");

    private record Ended(
            int partition,
            long launch,
            int millis,
            long records,
            long bytes,
            Attempt.Outcome outcome,
            String executor,
            String host,
            String error,
            Map<Long, Long> reads,
            long outputRows) {}

    final int id;
    final String name;
    String status = "RUNNING";

    private final int tasks;
    private final List<Ended> ended = new ArrayList<>();
    private int unplaced;

    final StageRdds rdds;

    private final SparkPlans plans;
    private final Map<String, String> settings;
    private boolean joins;

    SparkStage(JsonNode info, SparkPlans plans, Map<String, String> settings) {
        id = info.path("Stage ID").asInt();
        name = info.path("Stage Name").asText();
        rdds = new StageRdds(info);
        tasks = info.path("Number of Tasks").asInt() - rdds.withoutShuffle.cardinality();
        this.plans = plans;
        this.settings = settings;
    }

    /** Returns the stage's plan, or null if no logged plan names one of its shuffles. */
    @Nullable
    StagePlan plan() {
        Map<Long, long[]> records = new HashMap<>();
        for (Ended task : ended) {
            if (task.outcome == Attempt.Outcome.SUCCEEDED && task.partition >= 0 && task.partition < tasks) {
                task.reads.forEach((shuffle, read) ->
                        records.computeIfAbsent(shuffle, any -> new long[tasks])[task.partition] = read);
            }
        }
        return plans.of(
                records.entrySet().stream()
                        .collect(toMap(
                                Map.Entry::getKey,
                                each -> Arrays.stream(each.getValue()).boxed().toList())),
                setting -> Optional.ofNullable(settings.get(setting)));
    }

    boolean wasSplit() {
        return plans.wasSplit(
                ended.stream().flatMap(task -> task.reads.keySet().stream()).collect(Collectors.toSet()));
    }

    void taskEnded(JsonNode event, UnaryOperator<String> shared) {
        JsonNode why = event.path("Task End Reason");
        String reason = why.path("Reason").asText();

        JsonNode info = event.path("Task Info");
        // A stage's second attempt numbers its tasks afresh, and Spark before 3.3 does not log their partitions.
        int partition = info.path("Partition ID").asInt(-1);
        if (partition < 0 && event.path("Stage Attempt ID").asInt() > 0) {
            unplaced++;
            return;
        }
        int index = partition < 0 ? info.path("Index").asInt() : partition;
        if (index < 0 || rdds.withoutShuffle.get(index)) {
            return;
        }
        Map<Long, Long> reads = new HashMap<>();
        long outputRows = 0;
        for (JsonNode sum : info.path("Accumulables")) {
            long accumulator = sum.path("ID").asLong();
            if (plans.isRead(accumulator)) {
                reads.put(accumulator, sum.path("Update").asLong());
            } else if (plans.isJoinOutput(accumulator)) {
                joins = true;
                outputRows = Math.max(outputRows, sum.path("Update").asLong());
            }
        }
        JsonNode read = event.path("Task Metrics").path("Shuffle Read Metrics");
        long launch = info.path("Launch Time").asLong();
        Attempt.Outcome outcome = reason.equals("Success")
                ? Attempt.Outcome.SUCCEEDED
                : KILLS.contains(reason) ? Attempt.Outcome.KILLED : Attempt.Outcome.FAILED;
        String error =
                outcome == Attempt.Outcome.FAILED ? why.path("Description").asText(reason) : "";
        ended.add(new Ended(
                index - rdds.withoutShuffle.get(0, index).cardinality(),
                launch,
                (int) (info.path("Finish Time").asLong() - launch),
                read.path("Total Records Read").asLong(),
                read.path("Local Bytes Read").asLong()
                        + read.path("Remote Bytes Read").asLong(),
                outcome,
                shared.apply(info.path("Executor ID").asText()),
                shared.apply(info.path("Host").asText()),
                shared.apply(Printable.cut(error, 200)),
                Map.copyOf(reads),
                outputRows));
    }

    /** Returns whether the stage reads a shuffle. A stage with parents may still read only a cache. */
    boolean readsShuffle() {
        return !status.equals("SUCCEEDED") || ended.stream().anyMatch(task -> task.bytes > 0 || task.records > 0);
    }

    RunBuilder builder(String source, Map<String, Integer> coresOfExecutor) {
        RunBuilder run = new RunBuilder(DumpForm.SPARK, source);
        run.engine = Engines.labelled(rdds.isRdd ? "spark-rdd" : "spark-sql");
        StagePlan plan = plan();
        run.byBytes = rdds.isPython || (plan != null && plan.combining() == PartialAggregation.COLLECTS);
        if (run.byBytes) {
            run.warnings.add(
                    rdds.isPython ? RunWarning.Limitation.PYTHON_BATCHES : RunWarning.Limitation.COLLECTED_LISTS);
        }
        if (!rdds.withoutShuffle.isEmpty()) {
            run.warnings.add(new RunWarning.UnionTasks(
                    rdds.withoutShuffle.cardinality(), rdds.withoutShuffle.nextSetBit(0) < tasks));
        }
        run.status = status;
        run.plannedReducers = tasks;
        Map<String, List<Ended>> byExecutor = ended.stream().collect(Collectors.groupingBy(Ended::executor));
        Map<String, Long> firstWaveEnd = new HashMap<>();
        byExecutor.forEach((executor, its) -> firstWaveEnd.put(
                executor,
                its.stream()
                        .mapToLong(Ended::launch)
                        .sorted()
                        .limit(coresOfExecutor.getOrDefault(executor, 1))
                        .max()
                        .orElseThrow()));
        // The driver launches a core's next task just before it logs the previous task's finish, so more tasks seem to
        // overlap than there are cores.
        if (coresOfExecutor.keySet().containsAll(byExecutor.keySet())) {
            run.mostSlots = byExecutor.keySet().stream()
                    .mapToInt(executor -> requireNonNull(coresOfExecutor.get(executor)))
                    .sum();
        }
        for (Ended one : ended) {
            TaskBuilder task = run.reducer(one.partition);
            AttemptBuilder attempt = task.attempt(task.attempts.size());
            attempt.start = (double) one.launch;
            attempt.end(one.outcome, (double) (one.launch + one.millis));
            attempt.host = one.host;
            attempt.setError(one.error);
            attempt.warmUp = one.launch <= firstWaveEnd.getOrDefault(one.executor, 0L);
            // A speculative twin or a retried stage may succeed a second time, and failed attempts carry full metrics.
            if (one.outcome == Attempt.Outcome.SUCCEEDED && !task.succeeded) {
                task.succeeded = true;
                task.winner = attempt.number;
                task.counters = TaskMetrics.ofCounters(one.records, null, one.bytes, null)
                        .withOutputRows(joins || (plan != null && plan.join() != null) ? one.outputRows : null);
            }
        }
        run.tasks()
                .forEach(task -> task.failed = status.equals("FAILED")
                        && !task.succeeded
                        && task.attempts.stream().anyMatch(attempt -> attempt.outcome == Attempt.Outcome.FAILED));
        if (ended.stream().anyMatch(task -> task.partition >= tasks)) {
            run.warnings.add(RunWarning.Limitation.PARTIAL_STAGE);
        }
        if (unplaced > 0) {
            run.warnings.add(new RunWarning.UnplacedRetries(unplaced));
        }
        return run;
    }
}
