package io.skewscope.history.table;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.base.error.UserException;
import io.skewscope.base.error.Warning;
import io.skewscope.base.text.Figures;
import io.skewscope.base.text.Printable;
import io.skewscope.base.text.TypedNumbers;
import io.skewscope.engine.catalog.Engines;
import io.skewscope.history.read.AttemptBuilder;
import io.skewscope.history.read.RunBuilder;
import io.skewscope.history.read.RunCatalog;
import io.skewscope.history.read.TaskBuilder;
import io.skewscope.history.read.TaskId;
import io.skewscope.model.load.TaskMetrics;
import io.skewscope.model.time.Attempt;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/** Adds the rows of a table of tasks to a {@link RunBuilder}. */
final class TableRows {
    private static final Pattern PARTITION =
            Pattern.compile("(?i)(?:reducer|partition|part-r|r)?[ _#-]?(\\d{1,9})(\\.0+)?");
    private static final Pattern BLANK = Pattern.compile("(?i)|:?-+:?|n/a|null");
    private static final Pattern TOTAL = Pattern.compile("(?i)(grand )?totals?:?|sum");
    private static final Pattern UNFINISHED =
            Pattern.compile("(?i)failed|killed|running|new|scheduled|pending|get result|unknown");
    private static final Pattern THOUSANDS = Pattern.compile("\\d{1,3},\\d{3}");
    private static final Set<TableColumn> TIMES = Set.of(TableColumn.SECONDS, TableColumn.START, TableColumn.FINISH);

    /** A time this large would be the year 5138 in epoch seconds, so it is taken as Hadoop's epoch milliseconds. */
    private static final double EPOCH_MILLIS_FROM = 1e11;

    private final RunBuilder run;
    private final Map<String, Optional<TableColumn>> columnOfName = new LinkedHashMap<>();
    private final Set<TableColumn> seen = EnumSet.noneOf(TableColumn.class);
    private final Set<String> jobs = new TreeSet<>();
    boolean mayGroupDigitsWithDots;
    private boolean decimalComma;
    private boolean tookThousands;
    private final GroupedRows staged = new GroupedRows();
    /** A second column of records, which counts if the first is all zero, as what a task scanned is after a shuffle. */
    private final Map<Integer, Long> otherRecords = new HashMap<>();

    private boolean hasRecords;
    private int passedOver;
    private int rows;

    TableRows(RunBuilder run) {
        this.run = run;
    }

    int rows() {
        return rows + staged.size();
    }

    /** Notes how many tasks a stage has, for a table that may hold several. */
    void expect(String stage, int tasks, String place) {
        staged.expect(stage, tasks, place);
    }

    void cutShort(String why) {
        run.cut = true;
        run.warnings.add(RunBuilder.partialTable(run.source, why));
    }

    void mayBeOnePage() {
        run.cut = true;
        run.warnings.add(
                Warning.of(
                        "This may be one page of Spark's list of tasks. Show them all and copy the line that counts them, add ?length=1000000 to taskList, or pass the event log."));
    }

    /** Detects a decimal comma. If one time is 9,5, then another of 10,125 is ten seconds and not ten thousand. */
    void learnDecimalMark(List<String> names, List<String> values, String place) {
        decimalComma |= values.stream().anyMatch(value -> value.indexOf(',') >= 0)
                && cells(names, values).entrySet().stream()
                        .anyMatch(cell -> TIMES.contains(cell.getKey())
                                && CellParser.DECIMAL_COMMA
                                        .matcher(cell.getValue())
                                        .matches());
        if (decimalComma && tookThousands) {
            throw new UserException(
                    place
                            + ": this time has a decimal comma, and an earlier one's comma was taken for thousands. Write them with a decimal point.");
        }
    }

    private Map<TableColumn, String> cells(List<String> names, List<String> values) {
        Map<TableColumn, String> cells = new EnumMap<>(TableColumn.class);
        for (int at = 0; at < names.size(); at++) {
            String value = at < values.size() ? values.get(at) : "";
            if (!BLANK.matcher(value).matches()) {
                columnOfName
                        .computeIfAbsent(names.get(at), TableColumn::named)
                        .ifPresent(column -> cells.putIfAbsent(
                                column == TableColumn.RECORDS && cells.containsKey(column)
                                        ? TableColumn.OTHER_RECORDS
                                        : column,
                                value));
            } else if (value.isEmpty() && at < values.size() && names.get(at).contains("/")) {
                columnOfName
                        .computeIfAbsent(names.get(at), TableColumn::named)
                        .filter(TableColumn.SHUFFLE_READ::equals)
                        .ifPresent(column -> cells.put(column, ""));
            }
        }
        return cells;
    }

    void add(List<String> names, List<String> values, String place) {
        if (values.stream().skip(names.size()).anyMatch(value -> !value.isEmpty())) {
            throw new UserException(place + ": the row has " + values.size() + " fields and the header " + names.size()
                    + ". If a number has commas in it, put it in quotes or leave them out.");
        }
        Map<TableColumn, String> cells = cells(names, values);
        if (TOTAL.matcher(cells.getOrDefault(TableColumn.STAGE, "")).matches()) {
            passedOver++;
        } else if (cells.containsKey(TableColumn.STAGE)) {
            staged.add(cells.get(TableColumn.STAGE), cells, place);
        } else {
            add(cells, place);
        }
    }

    private void add(Map<TableColumn, String> cells, String place) {
        String id = TableColumn.IDS.stream()
                .map(cells::get)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse("");
        Optional<TaskId> taskId = id.indexOf('_') < 0 ? Optional.empty() : TaskId.in(id);
        if (cells.isEmpty()
                || TOTAL.matcher(id).matches()
                || taskId.filter(task -> !task.isReduce()).isPresent()) {
            passedOver += cells.isEmpty() ? 0 : 1;
            return;
        }
        taskId.ifPresent(task -> jobs.add(task.jobId()));
        if (jobs.size() > 1) {
            throw new UserException(place + ": the rows are of several jobs, " + Printable.list(List.copyOf(jobs))
                    + ". Keep one job's rows.");
        }
        seen.addAll(cells.keySet());
        rows++;
        int partition = taskId.map(TaskId::number).orElseGet(() -> partition(id, place));
        boolean again = run.tasks().find(partition).isPresent();
        boolean hadSucceeded = run.reducer(partition).succeeded;
        attempt(run.reducer(partition), cells, again ? id : null, place);
        hasRecords |= requireNonNullElse(run.reducer(partition).counters.records(), 0L) > 0;
        String other = cells.getOrDefault(TableColumn.OTHER_RECORDS, cells.get(TableColumn.COUNT));
        if (!hasRecords && other != null && !hadSucceeded && run.reducer(partition).succeeded) {
            otherRecords.put(partition, CellParser.whole(other, TableColumn.RECORDS, place));
        }
        run.tasks().pack(partition);
    }

    /** Adds a row as an attempt. A task may have several rows if they say which succeeded; its first success counts. */
    private void attempt(TaskBuilder task, Map<TableColumn, String> cells, @Nullable String repeatedId, String place) {
        String state = cells.getOrDefault(TableColumn.STATE, "");
        boolean succeeded = !UNFINISHED.matcher(state).matches();
        boolean numbersAttempts = cells.containsKey(TableColumn.ATTEMPT) && cells.containsKey(TableColumn.INDEX);
        if (repeatedId != null && task.succeeded && succeeded && !numbersAttempts) {
            throw new UserException(place + ": " + Printable.quoted(repeatedId, 50)
                    + " is a reducer that has a row already. Keep one row for each: the attempt that succeeded.");
        }
        boolean counts = succeeded && !task.succeeded;
        task.succeeded |= succeeded;
        task.failed = !task.succeeded && (task.failed || state.equalsIgnoreCase("failed"));
        TaskMetrics counters = counters(cells, place);
        task.counters = counts ? counters : task.counters;
        if (succeeded || (numbersAttempts && state.matches("(?i)failed|killed"))) {
            times(
                    task,
                    cells,
                    counts
                            ? Attempt.Outcome.SUCCEEDED
                            : state.equalsIgnoreCase("failed") ? Attempt.Outcome.FAILED : Attempt.Outcome.KILLED,
                    place);
        }
    }

    /** Adds the run to the catalog, as several stages if the rows name several. */
    void finish(RunCatalog catalog) {
        if (staged.size() > 0 && rows > 0) {
            throw new UserException(
                    run.source + ": some rows have a stage, and others have none. Give each its stage.");
        }
        if (staged.size() == 0) {
            catalog.add(finish());
        } else {
            staged.addTo(catalog, run, this::ofStage);
        }
    }

    private RunBuilder ofStage(RunBuilder stage, List<GroupedRows.Row> its) {
        TableRows one = new TableRows(stage);
        one.columnOfName.putAll(columnOfName);
        one.mayGroupDigitsWithDots = mayGroupDigitsWithDots;
        one.decimalComma = decimalComma;
        one.passedOver = passedOver;
        its.forEach(row -> one.add(row.cells(), row.place()));
        return one.finish();
    }

    private RunBuilder finish() {
        (hasRecords ? Map.<Integer, Long>of() : otherRecords).forEach((partition, records) -> {
            TaskBuilder task = run.reducer(partition);
            TaskMetrics zero = task.counters;
            task.counters = TaskMetrics.ofCounters(records, zero.keys(), zero.bytes(), zero.spilledRecords())
                    .withOutputRows(zero.outputRows());
            run.tasks().pack(partition);
        });
        if (passedOver > 0) {
            run.warnings.add(Warning.of(
                    "%s: passed over %s of map tasks or totals.", run.source, Figures.count(passedOver, "row")));
        }
        List<String> unknown = columnOfName.entrySet().stream()
                .filter(column -> column.getValue().isEmpty())
                .map(Map.Entry::getKey)
                .toList();
        if (!unknown.isEmpty()) {
            run.warnings.add(Warning.of(
                    "%s: these columns were not used: %s. Read are records, keys, bytes, seconds, start, finish, host and state.",
                    run.source, Printable.list(unknown)));
        }
        if (seen.contains(TableColumn.SHUFFLE_READ)) {
            run.warnings.add(Warning.of(
                    "Spark's page rounds sizes and times. Its records are exact, and so is all of the event log."));
        }
        if (seen.contains(TableColumn.SHUFFLE_READ)
                || seen.contains(TableColumn.LAUNCH)
                || seen.contains(TableColumn.STAGE)
                || columnOfName.keySet().stream().anyMatch(name -> Strings.CI.startsWith(name, "spark"))) {
            run.engine = Engines.labelled("spark-sql");
        }
        if (seen.contains(TableColumn.COUNT)
                && !seen.contains(TableColumn.RECORDS)
                && !run.cut
                && rows < run.tasks().end()) {
            IntStream.range(0, run.tasks().end())
                    .filter(partition -> run.tasks().find(partition).isEmpty())
                    .forEach(this::empty);
            run.warnings.add(
                    Warning.of(
                            "A partition that the counts leave out is taken as empty. Any such after the last one listed can't be seen."));
        }
        return run;
    }

    private void empty(int partition) {
        run.reducer(partition).succeeded = true;
        run.reducer(partition).counters = TaskMetrics.ofCounters(0L, null, null, null);
        run.tasks().pack(partition);
    }

    private static int partition(String id, String place) {
        Matcher number = PARTITION.matcher(id);
        if (!number.matches()) {
            throw new UserException(
                    place + ": " + Printable.quoted(id)
                            + " is not a partition's number or a reduce task's id. Write it as 3 or task_1_0001_r_000003. If this is the job's data, pass it to `skewscope analyze`.");
        }
        return Integer.parseInt(number.group(1));
    }

    private TaskMetrics counters(Map<TableColumn, String> cells, String place) {
        Function<TableColumn, Optional<Long>> whole =
                column -> Optional.ofNullable(cells.get(column)).map(cell -> {
                    if (!mayGroupDigitsWithDots && TypedNumbers.mayBeFraction(cell)) {
                        throw CellParser.notWhole(cell, column, place);
                    }
                    return CellParser.whole(cell, column, place);
                });
        Optional<CellParser.Read> read = Optional.ofNullable(cells.get(TableColumn.SHUFFLE_READ))
                .map(cell -> CellParser.shuffleRead(cell, place));
        Long records = read.map(CellParser.Read::records)
                .or(() -> whole.apply(TableColumn.RECORDS))
                .or(() -> whole.apply(TableColumn.COUNT))
                .orElse(null);
        Long keys = whole.apply(TableColumn.KEYS).orElse(null);
        if (records != null && keys != null && (keys > records || (keys == 0 && records > 0))) {
            throw new UserException(
                    place + ": " + records + " records can't be in " + keys + " keys. Check the two columns.");
        }
        return TaskMetrics.ofCounters(
                        records,
                        keys,
                        read.map(CellParser.Read::bytes)
                                .or(() -> whole.apply(TableColumn.BYTES))
                                .orElse(null),
                        whole.apply(TableColumn.SPILLS).orElse(null))
                .withOutputRows(whole.apply(TableColumn.OUTPUT_ROWS).orElse(null));
    }

    private void times(TaskBuilder task, Map<TableColumn, String> cells, Attempt.Outcome outcome, String place) {
        Double duration =
                millis(cells, cells.containsKey(TableColumn.SECONDS) ? TableColumn.SECONDS : TableColumn.MILLIS, place);
        OptionalDouble launch = cells.containsKey(TableColumn.LAUNCH)
                ? CellParser.clockMillis(cells.get(TableColumn.LAUNCH))
                : OptionalDouble.empty();
        Double start =
                launch.isPresent() ? Double.valueOf(launch.getAsDouble()) : millis(cells, TableColumn.START, place);
        Double finish = millis(cells, TableColumn.FINISH, place);
        if (start != null && finish != null && finish < start) {
            throw new UserException(place + ": the task finishes before it starts. Correct the row.");
        }
        double from = requireNonNullElse(start, 0.0);
        Double end = duration != null ? Double.valueOf(from + duration) : start != null ? finish : null;
        if (end != null) {
            AttemptBuilder attempt = task.attempt(task.attempts.size());
            attempt.start = from;
            attempt.end(outcome, end);
            attempt.host = cells.get(TableColumn.HOST);
            run.lacksStarts |= start == null;
        }
    }

    private @Nullable Double millis(Map<TableColumn, String> cells, TableColumn column, String place) {
        String cell = cells.get(column);
        if (cell == null) {
            return null;
        }
        tookThousands |= !decimalComma
                && column != TableColumn.MILLIS
                && THOUSANDS.matcher(cell).matches();
        double number = CellParser.seconds(cell, decimalComma, place);
        boolean isMillis = column == TableColumn.MILLIS
                ? Character.isDigit(cell.charAt(cell.length() - 1))
                : column != TableColumn.SECONDS && number >= EPOCH_MILLIS_FROM;
        return isMillis ? number : 1000 * number;
    }
}
