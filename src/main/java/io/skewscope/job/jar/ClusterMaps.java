package io.skewscope.job.jar;

import io.skewscope.base.io.HadoopFiles;
import io.skewscope.engine.JobProperties;
import io.skewscope.job.Workspace;
import io.skewscope.job.cluster.CountingJob;
import io.skewscope.job.cluster.JobOutput;
import io.skewscope.job.jar.child.MapTotals;
import io.skewscope.key.KeyVisitor;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.lang3.function.Failable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;

/**
 * Runs a job's map tasks on its cluster, each inside a map task of Skewscope's counting job, and so under the same
 * guard as a local run. Only the counts of keys are shuffled and returned.
 */
final class ClusterMaps {
    /** The memory for the task's own JVM, which starts the JVM of the user's mapper and forwards its counts. */
    private static final int OWN_MEGABYTES = 384;

    private static final int USUAL_MEGABYTES = 1024;

    /** Matches the properties of the user's job that the counting job inherits, since the tasks need them anywhere. */
    private static final Pattern INHERITED = Pattern.compile(
            "mapreduce\\.(job\\.queuename|job\\.hdfs-servers|map\\.env.*|map\\.cpu\\.vcores|task\\.timeout)");

    record Finished(MapTotals totals, String jobId) {}

    private final ChainedJob chained;
    private final Workspace workspace;

    ClusterMaps(ChainedJob chained, Workspace workspace) {
        this.chained = chained;
        this.workspace = workspace;
    }

    Finished run(List<Integer> splits, int reducers, KeyVisitor counts) {
        Map<String, String> properties = new HashMap<>(chained.submitted().properties());
        properties.keySet().removeIf(INHERITED.asMatchPredicate().negate());
        properties.putAll(workspace.sources().properties());
        long inputBytes = splits.stream()
                .mapToLong(split -> chained.submitted().splits().get(split).length())
                .sum();
        try (CountingJob counting = new CountingJob(
                new HadoopFiles(properties),
                workspace.scratch().resolve("counting").toFile(),
                workspace.progress())) {
            chained.receiveAll();
            URI archive =
                    counting.upload("job.zip", out -> JobArchive.write(chained.folder(), chained.submitted(), out));
            CountingJob.Finished<JarMapper.Report> finished =
                    counting.run(job -> define(job, archive, splits, reducers), inputBytes, JarMapper.Report.class);
            try (JobOutput<JarMapper.Report> output = finished.output()) {
                MapTotals totals = MapTotals.NONE;
                for (JarMapper.Report report : output.reports().stream()
                        .sorted(Comparator.comparingInt(JarMapper.Report::split))
                        .toList()) {
                    if (report.failure() != null) {
                        throw report.failure().toException("");
                    }
                    totals = totals.plus(report.totals());
                }
                output.forEachKey(counts);
                return new Finished(totals, finished.jobId());
            }
        } catch (IOException e) {
            throw CountingJob.failed(e);
        }
    }

    private void define(org.apache.hadoop.mapreduce.Job job, URI archive, List<Integer> splits, int reducers) {
        Configuration settings = job.getConfiguration();
        int asked = new JobProperties(chained.submitted().properties(), Map.of())
                .getInt(MRJobConfig.MAP_MEMORY_MB)
                .orElse(0);
        int megabytes = asked > 0 ? asked : USUAL_MEGABYTES;
        settings.setInt(MRJobConfig.MAP_MEMORY_MB, megabytes + OWN_MEGABYTES);
        settings.set(MRJobConfig.MAP_JAVA_OPTS, "-Xmx" + OWN_MEGABYTES / 2 + "m");
        settings.setInt(MRJobConfig.IO_SORT_MB, OWN_MEGABYTES / 8);
        // A mapper may have side effects, so no map task may run twice at once.
        settings.setBoolean(MRJobConfig.MAP_SPECULATIVE, false);
        // Hadoop gives a task's heap four fifths of its container.
        new JarMapper.ChildArguments(
                        archive.toString(),
                        reducers,
                        (megabytes * 4L / 5) << 20,
                        workspace.guard().allowed())
                .saveIn(settings);
        job.getCredentials()
                .addSecretKey(
                        JarMapper.CREDENTIALS,
                        Failable.get(() -> Files.readAllBytes(chained.folder().credentials())));
        ListedSplits.saveIn(settings, splits, chained.submitted().splits());
        job.setInputFormatClass(ListedSplits.class);
        job.setMapperClass(JarMapper.class);
    }
}
