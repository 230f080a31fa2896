package io.skewscope.job.cluster;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.io.AtomicFile;
import io.skewscope.base.io.HadoopFiles;
import io.skewscope.base.io.OnExit;
import io.skewscope.base.io.Progress;
import io.skewscope.base.text.Figures;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.mapreduce.Cluster;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.SequenceFileOutputFormat;
import org.jspecify.annotations.Nullable;

/**
 * Runs the counting job in a hidden folder. Neither the folder nor a running job is left after success, failure or
 * Ctrl-C.
 */
public final class CountingJob implements AutoCloseable {
    /** The property that names the folder where the local runner's tasks may spill. */
    static final String LOCAL_SCRATCH = "skewscope.local.scratch";

    private static final long INPUT_BYTES_FOR_A_REDUCER = 16L << 30;
    private static final int MOST_REDUCERS = 200;
    private static final int POLL_MILLIS = 300;

    private final Configuration configuration;
    private final Progress progress;
    private final FileSystem files;
    private final Path folder;
    private final OnExit onExit;
    private volatile @Nullable Job job;
    private int runs;

    public CountingJob(HadoopFiles hadoop, File localScratch, Progress progress) {
        this.progress = progress;
        configuration = new Configuration(hadoop.configuration());
        if (isLocal(configuration)) {
            // Without these settings, the local runner would leave its folders behind.
            for (String name : List.of(
                    "hadoop.tmp.dir",
                    "mapreduce.cluster.local.dir",
                    "mapreduce.jobtracker.staging.root.dir",
                    "mapreduce.jobtracker.system.dir")) {
                configuration.set(name, new File(localScratch, name).getAbsolutePath());
            }
            configuration.set(LOCAL_SCRATCH, localScratch.getAbsolutePath());
            folder = new Path(new File(localScratch, "output").toURI());
            files = hadoop.reach(folder);
        } else {
            files = hadoop.reach(
                    new Path(FileSystem.getDefaultUri(configuration).resolve("/")));
            HadoopFiles.firstAnswer("The YARN resource manager", () -> new Cluster(configuration).getClusterStatus());
            folder = new Path(files.getHomeDirectory(), AtomicFile.unfinishedName());
        }
        onExit = new OnExit(this::abandon);
    }

    public static boolean isLocal(Configuration configuration) {
        return configuration.get("mapreduce.framework.name", "local").equals("local");
    }

    public record Finished<R>(JobOutput<R> output, String jobId) {}

    public static UserException failed(IOException cause) {
        return new UserException(
                Message.of(
                        "The counting job failed: %s. Check the cluster's settings and any %s.",
                        UserException.reason(cause), Setting.PROPERTY),
                cause);
    }

    /** Writes a file where the tasks can read it. The file is deleted when this object is closed. */
    public URI upload(String name, AtomicFile.Body body) throws IOException {
        Path file = files.makeQualified(new Path(folder, name));
        // Only the owner may read the file, since it may hold the job's passwords.
        try (OutputStream out =
                FileSystem.create(files, file, new org.apache.hadoop.fs.permission.FsPermission("600"))) {
            body.writeTo(out);
        }
        return file.toUri();
    }

    /**
     * Runs the job and waits for it. {@code mapSide} must set the input format and a {@link TaggingMapper} whose
     * reports are of {@code reportType}.
     */
    public <R> Finished<R> run(Consumer<Job> mapSide, long inputBytes, Class<R> reportType) throws IOException {
        Path output = new Path(folder, "run-" + runs++);
        Job counting = define(inputBytes, output);
        mapSide.accept(counting);
        try {
            submit(counting);
            String id = String.valueOf(counting.getJobID());
            progress.announce(
                    isLocal(configuration)
                            ? "No cluster is configured (HADOOP_CONF_DIR), so Hadoop's local runner counts the keys."
                            : "Running " + id + "; track it at " + counting.getTrackingURL());
            while (!counting.isComplete()) {
                String status = id + ": map " + Figures.percent(counting.mapProgress()) + ", reduce "
                        + Figures.percent(counting.reduceProgress());
                progress.update(() -> status);
                Thread.sleep(POLL_MILLIS);
            }
            if (!counting.isSuccessful()) {
                String why = requireNonNullElse(counting.getStatus().getFailureInfo(), "")
                        .strip()
                        .lines()
                        .findFirst()
                        .orElse("");
                throw new UserException(
                        "The counting job %s ended as %s%s. %s",
                        id,
                        counting.getJobState(),
                        why.isEmpty() || why.equals("NA") ? "" : ": " + why,
                        isLocal(configuration)
                                ? Message.of("Try %s local.", Setting.ENGINE)
                                : "Its containers need Java 17 or later; see their logs at " + counting.getTrackingURL()
                                        + ".");
            }
            return new Finished<>(new JobOutput<>(files, output, configuration, reportType), id);
        } catch (InterruptedException | ClassNotFoundException e) {
            throw new IOException(e);
        }
    }

    /** Submits the job under the lock, so that Ctrl-C during the submission waits until there is a job to kill. */
    private synchronized void submit(Job counting) throws IOException, InterruptedException, ClassNotFoundException {
        counting.submit();
        job = counting;
    }

    private Job define(long inputBytes, Path output) throws IOException {
        Job counting = Job.getInstance(configuration);

        if (counting.getJobName().isEmpty()) {
            counting.setJobName("skewscope profile");
        }
        if (counting.getJar() == null && !isLocal(configuration)) {
            counting.setJarByClass(CountingJob.class);
        }
        if (counting.getNumReduceTasks() <= 1) {
            counting.setNumReduceTasks((int) Math.min(MOST_REDUCERS, 1 + inputBytes / INPUT_BYTES_FOR_A_REDUCER));
        }

        counting.setPartitionerClass(MixingPartitioner.class);
        counting.setReducerClass(SummingReducer.class);
        counting.setMapOutputKeyClass(BytesWritable.class);
        counting.setMapOutputValueClass(Sums.class);
        counting.setOutputKeyClass(BytesWritable.class);
        counting.setOutputValueClass(Sums.class);
        counting.setOutputFormatClass(SequenceFileOutputFormat.class);
        // The cluster's own codec may need a native library that the client lacks.
        FileOutputFormat.setCompressOutput(counting, false);
        FileOutputFormat.setOutputPath(counting, output);
        return counting;
    }

    private synchronized void abandon() {
        Job running = job;
        try {
            if (running != null && !running.isComplete()) {
                running.killJob();
                progress.announce("Killed " + running.getJobID() + ".");
            }
        } catch (IOException e) {
            progress.announce(
                    "The job could not be killed: " + UserException.reason(e) + ". Kill it with `mapred job -kill`.");
        }
        HadoopFiles.deleteQuietly(files, folder);
    }

    @Override
    public void close() {
        abandon();
        onExit.close();
    }
}
