package io.skewscope.job.cluster;

import static java.util.Objects.requireNonNull;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.error.Warning;
import io.skewscope.base.io.HadoopFiles;
import io.skewscope.base.io.Progress;
import io.skewscope.base.io.Source;
import io.skewscope.base.io.Sources;
import io.skewscope.base.text.Figures;
import io.skewscope.input.SplitReader;
import io.skewscope.input.request.Guess;
import io.skewscope.input.row.Range;
import io.skewscope.input.row.ReadSummary;
import io.skewscope.key.KeySchema;
import io.skewscope.key.SortedKeys;
import io.skewscope.key.Totals;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Counts an input's keys with a MapReduce job, giving the same result as counting them locally. */
public final class ClusterCount implements AutoCloseable {
    private static final int MOST_WARNINGS = 3;

    /** The result of a count. The keys can be visited until the {@code ClusterCount} is closed. */
    public record Counted(ReadSummary summary, long distinctKeys, SortedKeys keys, String jobId) {}

    private final HadoopFiles hadoop;
    private final CountingTask task;
    private final Progress progress;
    private final CountingJob job;
    private @Nullable JobOutput<SplitReport> output;

    public ClusterCount(CountingTask task, Sources sources, Path localScratch, Progress progress) {
        this.task = task;
        this.progress = progress;
        hadoop = new HadoopFiles(sources.properties());
        job = new CountingJob(hadoop, localScratch.toFile(), progress);
    }

    private boolean isLocal() {
        return CountingJob.isLocal(hadoop.configuration());
    }

    public Counted count(List<Source> sources, KeySchema schema) {
        try {
            Map<String, Source> files = new LinkedHashMap<>();
            Set<String> splittable = new HashSet<>();
            for (Source given : sources) {
                Source source = hadoop.source(located(given));
                files.put(source.name(), source);
                if (reader(source).isSplittable()) {
                    splittable.add(source.name());
                }
            }
            while (true) {
                List<String> described = files.values().stream()
                        .map(file -> RangeInputFormat.describe(
                                file.location().orElseThrow(), splittable.contains(file.name())))
                        .toList();
                CountingJob.Finished<SplitReport> finished = job.run(
                        counting -> define(counting, described),
                        sources.stream().mapToLong(Source::size).sum(),
                        SplitReport.class);
                JobOutput<SplitReport> result = finished.output();
                List<SplitReport> reports = result.reports().stream()
                        .sorted(Comparator.comparing(SplitReport::path).thenComparingLong(SplitReport::start))
                        .toList();
                output = result;
                if (!splittable.removeAll(splitInsideQuotes(reports, files))) {
                    return new Counted(
                            summarise(reports, files, schema),
                            result.distinctKeys(),
                            result::forEachKey,
                            finished.jobId());
                }
                result.close();
                progress.announce(
                        "A file has line breaks inside quotes, so it can't be split. Counting again with one map"
                                + " for each such file.");
            }
        } catch (IOException e) {
            throw CountingJob.failed(e);
        }
    }

    private void define(org.apache.hadoop.mapreduce.Job counting, List<String> files) {
        task.saveIn(counting.getConfiguration());
        counting.getConfiguration().set(RangeInputFormat.FILES, String.join("\n", files));
        counting.setInputFormatClass(RangeInputFormat.class);
        counting.setMapperClass(CountingMapper.class);
    }

    private URI located(Source source) {
        if (!isLocal() && !Sources.isUri(source.name())) {
            throw new UserException(
                    "%s is on this machine, where the cluster's tasks can't read it. Name it as hdfs://..., or use"
                            + " %s local.",
                    source.name(), Setting.ENGINE);
        }
        return source.location()
                .orElseThrow(() -> new UserException(
                        "%s: a MapReduce job can't read a pipe. Save it to a file, or use %s local.",
                        source.name(), Setting.ENGINE));
    }

    private SplitReader reader(Source source) {
        return new SplitReader(source, task.input(), hadoop.configuration());
    }

    /**
     * Returns the files that were split inside a quoted field. Only a file's first split with a problem is reliable
     * evidence, since later splits may have started inside a quote.
     */
    private static Set<String> splitInsideQuotes(List<SplitReport> reports, Map<String, Source> files) {
        Map<String, SplitReport> firstTrouble = new HashMap<>();
        reports.stream()
                .filter(report -> report.sawOpenQuote() || report.summary() == null)
                .forEach(report -> firstTrouble.putIfAbsent(report.path(), report));
        return firstTrouble.values().stream()
                .filter(report -> report.sawOpenQuote()
                        && (report.start() > 0
                                || report.end()
                                        < requireNonNull(files.get(report.path()))
                                                .size()))
                .map(SplitReport::path)
                .collect(Collectors.toSet());
    }

    /**
     * Sums the splits' reports. A split with an error or a warning is read again in the client, which knows how many
     * lines precede it and so can give line numbers.
     */
    private ReadSummary summarise(List<SplitReport> reports, Map<String, Source> files, KeySchema schema) {
        Totals totals = Totals.NONE;
        Set<Warning> warnings = new LinkedHashSet<>();
        Map<String, Long> linesBefore = new HashMap<>();
        int readAgain = 0;
        List<Guess> guesses = new ArrayList<>();
        Set<String> fieldsFound = new HashSet<>();
        for (SplitReport report : reports) {
            KeySchema own = report.schema();
            if (own != null) {
                schema.requireAgreement(task.input().paths().get(0), own, report.path());
            }
            ReadSummary summary = report.summary();
            if (summary == null || (!summary.warnings().isEmpty() && readAgain++ < MOST_WARNINGS)) {
                warnings.addAll(reader(requireNonNull(files.get(report.path())))
                        .read(
                                new Range(report.start(), report.end()),
                                linesBefore.getOrDefault(report.path(), 0L),
                                task.format(),
                                record -> {},
                                () -> {})
                        .warnings());
            }
            if (summary == null) {
                throw new UserException(report.path()
                        + ": a map task could not read this file, though it can be read from here. Run it again.");
            }
            totals = totals.plus(summary.totals());
            fieldsFound.addAll(summary.fieldsFound());
            guesses.addAll(summary.guesses());
            linesBefore.merge(report.path(), summary.lines(), Long::sum);
        }
        if (readAgain > 1) {
            warnings.add(Warning.of(
                    "Those counts are of single splits; %s splits had warnings, and %s were skipped in all.",
                    readAgain, Figures.count((double) totals.skippedRows(), "bad row")));
        }
        return new ReadSummary(
                totals,
                0,
                linesBefore.values().stream().mapToLong(lines -> lines).sum(),
                fieldsFound,
                List.copyOf(warnings),
                Guess.merged(guesses.stream()));
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(output);
        job.close();
    }
}
