package io.skewscope.history.mapreduce;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.base.error.UserException;
import io.skewscope.base.io.Content;
import io.skewscope.base.text.Printable;
import io.skewscope.base.text.TypedNumbers;
import io.skewscope.history.read.AttemptBuilder;
import io.skewscope.history.read.DumpReader;
import io.skewscope.history.read.LogLines;
import io.skewscope.history.read.RunBuilder;
import io.skewscope.history.read.RunCatalog;
import io.skewscope.history.read.TaskBuilder;
import io.skewscope.history.read.TaskId;
import io.skewscope.history.run.DumpForm;
import io.skewscope.history.run.HadoopCounter;
import io.skewscope.model.time.Attempt;
import java.io.IOException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads the output of {@code mapred job -history all}, which has every attempt's times to the second but only the
 * totals of the counters.
 */
public final class TextHistoryReader implements DumpReader {
    private static final Pattern START = Pattern.compile("(?m)^\\s*Hadoop job: (job_\\w+)\\s+====");
    /** Columns overflow and run together, so times are found by their shape. */
    private static final Pattern TIME =
            Pattern.compile("(\\d{1,2}-[A-Z][a-z]{2}-\\d{4} \\d\\d:\\d\\d:\\d\\d)(?: \\([^)]*\\))?");

    private static final DateTimeFormatter TIME_FORMAT = DateTimeFormatter.ofPattern("d-MMM-yyyy HH:mm:ss", Locale.US);
    private static final Pattern TOTAL =
            Pattern.compile("\\|(?:Map-Reduce Framework|Job Counters)\\s*\\|([^|]+)\\|[^|]*\\|[^|]*\\|([^|]+)\\|?");
    private static final Pattern SECTION =
            Pattern.compile("(?:(SUCCEEDED|FAILED|KILLED) )?(?:\\w+ task list for .*|task attempts by nodes)");

    @Override
    public boolean read(String head, Content content, RunCatalog catalog) throws IOException {
        if (!START.matcher(head).find()) {
            return false;
        }
        Lines lines = new Lines(catalog, content.source().name());
        LogLines.forEach(content, line -> lines.accept(line.strip()));
        lines.finish();
        return true;
    }

    private static final class Lines {
        private final RunCatalog catalog;
        private final String source;
        private RunBuilder run;
        private String section = "";
        private String sectionStatus = "";
        private boolean listsTasks;
        private boolean sawLastList;

        Lines(RunCatalog catalog, String source) {
            this.catalog = catalog;
            this.source = source;
            run = new RunBuilder(DumpForm.TEXT_HISTORY, source);
        }

        void accept(String line) {
            Matcher total = TOTAL.matcher(line);
            Matcher heading = SECTION.matcher(line);
            if (line.startsWith("Hadoop job: ")) {
                finish();
                run.id = TaskId.jobIn(line).orElse(null);
            } else if (line.startsWith("JobName: ")) {
                run.name = line.substring("JobName: ".length());
            } else if (line.startsWith("Status: ") && run.status == null) {
                run.status = line.substring("Status: ".length());
            } else if (line.matches("Reduce\\s+0\\s+0\\s.*") && "SUCCEEDED".equals(run.status)) {
                run.plannedReducers = 0;
            } else if (total.matches()) {
                HadoopCounter.named(total.group(1))
                        .ifPresent(counter ->
                                TypedNumbers.whole(total.group(2)).ifPresent(value -> run.totals.put(counter, value)));
            } else if (heading.matches()) {
                section = line;
                sectionStatus = requireNonNullElse(heading.group(1), "");
                listsTasks |= line.startsWith("SUCCEEDED") || line.startsWith("JOB_SETUP");
                sawLastList |= line.startsWith("JOB_CLEANUP");
            } else if (section.equals("FAILED task attempts by nodes")) {
                TaskId.PATTERN
                        .matcher(line)
                        .results()
                        .flatMap(found -> TaskId.in(found.group()).stream())
                        .filter(TaskId::isReduce)
                        .forEach(this::markFailures);
            } else if (section.contains("task list")) {
                TaskId.in(line)
                        .filter(id -> line.startsWith("task_") || line.startsWith("attempt_"))
                        .ifPresent(id -> row(id, line));
            }
        }

        private void row(TaskId id, String line) {
            List<MatchResult> times = TIME.matcher(line).results().toList();
            if (!sectionStatus.isEmpty() && id.isReduce()) {
                TaskBuilder task = run.reducer(id.number());
                task.succeeded = sectionStatus.equals("SUCCEEDED");
                task.failed = sectionStatus.equals("FAILED");
            }
            if (times.size() < 2 || !line.startsWith("attempt_")) {
                return;
            }
            MatchResult last = times.get(times.size() - 1);
            // After the times come the host, any error, and a link to the log.
            String[] rest = line.substring(last.end()).strip().split("\\s+", 2);
            String error = rest.length < 2 ? "" : rest[1].replaceFirst("(https?://\\S*|n/a)$", "");
            if (!id.isReduce()) {
                if (error.isEmpty()) {
                    run.maps.succeeded(id.number(), millis(times.get(0)), millis(last), -1);
                }
                return;
            }
            TaskBuilder task = run.reducer(id.number());
            AttemptBuilder attempt = task.attempt(id.attempt());
            attempt.start = millis(times.get(0));
            attempt.sortFinish = times.size() == 4 ? millis(times.get(2)) : -1;
            attempt.host = rest[0];
            attempt.setError(error);
            attempt.end(
                    task.succeeded && error.isEmpty() ? Attempt.Outcome.SUCCEEDED : Attempt.Outcome.KILLED,
                    millis(last));
        }

        private void markFailures(TaskId id) {
            run.reducer(id.number()).attempts.stream()
                    .filter(attempt -> attempt.outcome == Attempt.Outcome.KILLED
                            && !attempt.error.matches("(?i)(kill task|speculation).*"))
                    .forEach(attempt -> attempt.outcome = Attempt.Outcome.FAILED);
        }

        private double millis(MatchResult time) {
            try {
                return 1000.0 * LocalDateTime.parse(time.group(1), TIME_FORMAT).toEpochSecond(ZoneOffset.UTC);
            } catch (DateTimeParseException e) {
                throw new UserException(
                        source + ": the time " + Printable.quoted(time.group(1))
                                + " is not in English. Save the history with -format json.",
                        e);
            }
        }

        void finish() {
            if (run.id != null) {
                run.cut = run.status == null || (listsTasks && !sawLastList);
                catalog.add(run);
            }
            run = new RunBuilder(DumpForm.TEXT_HISTORY, source);
            section = "";
            listsTasks = false;
            sawLastList = false;
        }
    }
}
