package io.skewscope.history.tez;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.base.text.TypedNumbers;
import io.skewscope.engine.catalog.Engines;
import io.skewscope.history.read.RunBuilder;
import io.skewscope.history.read.RunCatalog;
import io.skewscope.history.run.DumpForm;
import io.skewscope.history.run.HadoopCounter;
import io.skewscope.history.run.JobRun;
import io.skewscope.history.run.TaskSummary;
import io.skewscope.model.plan.ReportedStage;
import io.skewscope.model.plan.StageLabel;
import io.skewscope.model.plan.StageSummary;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/**
 * Reads the progress and summary tables that Hive prints for a DAG's vertices. They have totals but no individual
 * tasks, and if a table is repeated the last one counts.
 */
final class HiveVertices implements RunCatalog.Staged {
    private static final Pattern ROW = Pattern.compile("\\b((?:Map|Reducer) (\\d{1,6}))[ .]*\\s(\\S.*)");
    private static final Pattern ID = Pattern.compile("\\bdag_\\d+_\\d+_\\d+\\b|App id (application_\\d+_\\d+)");

    private final String source;
    private final Map<String, Map<String, String>> vertices = new LinkedHashMap<>();
    private List<String> columns = List.of();
    private @Nullable String id;

    HiveVertices(String source) {
        this.source = source;
    }

    boolean isEmpty() {
        return vertices.isEmpty();
    }

    void accept(String drawn) {
        if (!Strings.CS.containsAny(drawn, "VERTICES", "Map ", "Reducer ", "dag_", "App id")) {
            return;
        }
        String line = drawn.replaceAll("\033\\[[\\d;]*[a-zA-Z]", "");
        ID.matcher(line).results().findFirst().ifPresent(found -> {
            if (found.group(1) != null) {
                vertices.clear();
            }
            id = requireNonNullElse(found.group(1), found.group());
        });
        Matcher row = ROW.matcher(line);
        if (line.matches(".*\\bVERTICES\\s.*(STATUS|DURATION).*")) {
            columns = List.of(StringUtils.split(StringUtils.substringAfter(line, "VERTICES")));
        } else if (row.find()
                && StringUtils.split(row.group(3)).length == columns.size()
                && !line.contains(row.group(1) + ":")) {
            String[] cells = StringUtils.split(row.group(3));
            IntStream.range(0, cells.length)
                    .forEach(at -> vertices.computeIfAbsent(row.group(1), any -> new HashMap<>())
                            .put(columns.get(at), cells[at]));
        }
    }

    @Override
    public JobRun run() {
        // The table lists no individual tasks, so the time lost is unknown and the longest vertex ranks first.
        List<JobRun.Stage> stages = vertices.keySet().stream()
                .filter(name -> name.startsWith("Reducer"))
                .sorted(Comparator.comparingDouble(
                        name -> -seconds(name).orElse(figure(name, "RUNNING").orElse(0.0))))
                .map(name -> RunBuilder.stage(
                        new StageSummary(
                                new StageLabel(
                                        Integer.parseInt(name.replaceAll("\\D", "")), name, StageLabel.Kind.BY_KEY),
                                tasks(name).orElse(null),
                                null,
                                null,
                                StageSummary.Lost.UNKNOWN),
                        () -> builder(name)))
                .toList();
        return new JobRun(
                new JobRun.Identity(id, null, null, DumpForm.TEZ_SUMMARY),
                source,
                stages,
                true,
                ReportedStage.Scope.WHOLE_JOB,
                new JobRun.NoShuffle(
                        source + ": this summary has no reducer's vertex, so none can be skewed by its keys.",
                        JobRun.Coverage.WHOLE));
    }

    private RunBuilder builder(String vertex) {
        RunBuilder run = new RunBuilder(DumpForm.TEZ_SUMMARY, source);
        run.engine = Engines.labelled("hive");
        run.id = id;
        run.status = cell(vertex, "STATUS").orElse(null);
        run.plannedReducers = tasks(vertex).orElse(null);
        figure(vertex, "INPUT_RECORDS")
                .ifPresent(records -> run.totals.put(HadoopCounter.REDUCE_INPUT_RECORDS, Math.round(records)));
        run.summary = new TaskSummary(null, null, null, null, seconds(vertex).orElse(null));
        return run;
    }

    private Optional<String> cell(String vertex, String column) {
        return Optional.ofNullable(vertices.get(vertex)).map(cells -> cells.get(column));
    }

    private Optional<Integer> tasks(String vertex) {
        return figure(vertex, "TOTAL_TASKS").or(() -> figure(vertex, "TOTAL")).map(Double::intValue);
    }

    private Optional<Double> seconds(String vertex) {
        return figure(vertex, "DURATION_SECONDS")
                .or(() -> figure(vertex, "DURATION(ms)").map(millis -> millis / 1000));
    }

    private Optional<Double> figure(String vertex, String column) {
        return TypedNumbers.decimal(cell(vertex, column).orElse("")).stream()
                .boxed()
                .findFirst();
    }
}
