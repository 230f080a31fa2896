package io.skewscope.job.jar.overlay;

import io.skewscope.base.io.Serialized;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The jobs that a driver was told have succeeded, but that have not really run. A job is run only once the program
 * looks at its result: this JVM then asks Skewscope for it, and waits.
 */
public final class UnrunJobs {
    private static final String REQUEST_FILE = "request";
    private static final String READ_BY_NAME_FILE = "read-by-name-";
    private static final Pattern FIRST_PART = Pattern.compile(".*-00000(\\.\\w+)?");

    private static final int POLL_MILLIS = 10;

    /**
     * One job's output folder, which is empty for a job that has none.
     *
     * @param written the folder that the job writes to
     * @param current where the program has moved that folder, or null if it has deleted it
     */
    public record Output(int job, String written, @Nullable String current) implements Serializable {
        private boolean holds(String path) {
            return current != null && !current.isEmpty() && path.startsWith(current + "/");
        }

        /** Returns this output after the program has moved a folder, or deleted it if {@code to} is null. */
        private Output afterMove(String from, @Nullable String to) {
            return current != null && (current + "/").startsWith(from + "/")
                    ? new Output(job, written, to == null ? null : to + current.substring(from.length()))
                    : this;
        }
    }

    private final java.nio.file.Path scratch;
    private final List<Output> outputs;
    /** The outputs, run or not, that the program has neither listed nor read. */
    private final List<Output> unseen;

    /** All outputs, run or not. */
    private final List<Output> folders;

    private volatile long lastWaited = System.nanoTime();

    UnrunJobs(java.nio.file.Path scratch, List<Output> outputs) {
        this.scratch = scratch;
        this.outputs = new ArrayList<>(outputs);
        unseen = new ArrayList<>(outputs);
        folders = new ArrayList<>(outputs);
    }

    synchronized List<Output> outputs() {
        return List.copyOf(outputs);
    }

    synchronized void add(Output output) {
        outputs.add(output);
        unseen.add(output);
        folders.add(output);
    }

    /**
     * Runs the jobs whose output the path lies in. Any job may have written a side file that the program reads, even if an
     * old run left one there.
     */
    synchronized void beforeReading(String path) throws IOException {
        if (!outputs.isEmpty()
                && folders.stream().noneMatch(output -> output.holds(path + "/"))
                && ProgramReads.isOne()) {
            runAll();
        }
        for (Output output : unseen) {
            if (output.holds(path) && FIRST_PART.matcher(path).matches()) {
                Files.writeString(scratch.resolve(READ_BY_NAME_FILE + output.job), "");
            }
        }
        unseen.removeIf(output -> output.holds(path)
                && (path.endsWith("/") || FIRST_PART.matcher(path).matches()));
        run(output -> output.holds(path));
    }

    /** Returns whether the JVM with that folder asked for a job's first file without having listed the job's folder. */
    public static boolean wasReadByName(java.nio.file.Path scratch, int job) {
        return Files.exists(scratch.resolve(READ_BY_NAME_FILE + job));
    }

    /** Runs the jobs whose output is this folder, or holds it. */
    void beforeListing(String folder) throws IOException {
        beforeReading(folder + "/");
    }

    synchronized void moved(String from, @Nullable String to) {
        outputs.replaceAll(output -> output.afterMove(from, to));
    }

    /** Returns whether this JVM has waited for a job within the given time. */
    public boolean ranSince(Duration time) {
        return System.nanoTime() - lastWaited < time.toNanos();
    }

    public void run(int job) throws IOException {
        run(output -> output.job == job);
    }

    /** Runs every job, since any may have written a file that was not found. Returns whether there were any. */
    public boolean runAll() throws IOException {
        return run(output -> true);
    }

    /** Runs the jobs that have no output folder, since nothing else would show that their results are needed. */
    public void runThoseWithoutOutput() throws IOException {
        run(output -> output.written.isEmpty());
    }

    private synchronized boolean run(Predicate<Output> needed) throws IOException {
        List<Output> wanted = outputs.stream().filter(needed).toList();
        for (Output output : wanted) {
            java.nio.file.Path request = scratch.resolve(REQUEST_FILE);
            Files.move(
                    Files.write(scratch.resolve(REQUEST_FILE + ".new"), Serialized.write(output)),
                    request,
                    StandardCopyOption.ATOMIC_MOVE);
            while (Files.exists(request)) {
                lastWaited = System.nanoTime();
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(POLL_MILLIS));
            }
            outputs.remove(output);
        }
        return !wanted.isEmpty();
    }

    /** In Skewscope's JVM, passes a child's waiting request to {@code deliver}, and then lets the child go on. */
    public static void answer(java.nio.file.Path scratch, IOConsumer<Output> deliver) throws IOException {
        java.nio.file.Path request = scratch.resolve(REQUEST_FILE);
        if (Files.exists(request)) {
            deliver.accept(Serialized.read(Files.readAllBytes(request), Output.class));
            Files.delete(request);
        }
    }
}
