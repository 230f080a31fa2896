package io.skewscope.job.jar.child;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.base.guard.Child;
import io.skewscope.base.guard.Guard;
import io.skewscope.base.io.Workers;
import io.skewscope.base.text.Printable;
import io.skewscope.job.jar.overlay.Changes;
import io.skewscope.job.jar.overlay.HadoopHooks;
import io.skewscope.key.count.BlockStore;
import io.skewscope.key.count.KeyCounter;
import io.skewscope.key.count.Tally;
import java.io.File;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.apache.commons.lang3.function.Failable;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.mapred.JobConf;

/**
 * The main class of the second child JVM. It runs a submitted job's map tasks on all cores, in a scratch folder that
 * holds their cache files, and writes the counts of their serialized keys to a file.
 */
public final class TaskMain {
    private static final int PROGRESS_MILLIS = 200;

    /** Which splits to map, for how many reducers, on how many threads. */
    public record ChildArguments(List<Integer> splits, int reducers, int threads) implements Serializable {}

    private final RunFolder folder;
    private final Guard guard;
    private final SubmittedJob job;
    private final ChildArguments childArguments;
    private final Map<Integer, MapAttempt> running = new ConcurrentHashMap<>();
    private final AtomicInteger finished = new AtomicInteger();
    private MapTotals totals = MapTotals.NONE;

    private TaskMain(RunFolder folder, Guard guard) throws IOException {
        this.guard = guard;
        this.folder = folder;
        job = folder.get(SubmittedJob.class).orElseThrow();
        childArguments = folder.get(ChildArguments.class).orElseThrow();
    }

    public static void main(String[] arguments) throws IOException {
        Child child = Child.attach(arguments);
        RunFolder folder = new RunFolder(child.folder());
        try {
            new TaskMain(folder, child.guard()).run();
        } catch (Throwable e) {
            folder.put(ChildFailure.of("Preparing the map tasks", e, "Check the job's cache files."));
        }
        Child.halt(0);
    }

    private void run() throws IOException {
        HadoopHooks.start(new Changes(folder.root(), job.workingFolder(), job.changes()), guard);
        furnishWorkingFolder();
        guard.coverWholeJvm();
        JobConf conf = MapAttempt.configuration(folder, job, childArguments.reducers);
        Thread reporter = new Thread(
                () -> {
                    for (; ; LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(PROGRESS_MILLIS))) {
                        reportProgress();
                    }
                },
                "progress");
        reporter.setDaemon(true);
        reporter.start();
        // The counts get half their usual share of the heap, since the mappers need memory too.
        try (BlockStore store =
                new BlockStore(folder.temporary(), Runtime.getRuntime().maxMemory() / 6)) {
            KeyCounter counter = new KeyCounter(store);
            Queue<Integer> waiting = new ConcurrentLinkedQueue<>(childArguments.splits);
            Workers.run(childArguments.threads, () -> {
                Tally tally = counter.newTally();
                for (Integer split = waiting.poll(); split != null; split = waiting.poll()) {
                    map(split, conf, tally);
                }
                return tally;
            });
            CountsFile.write(counter.finish(), folder);
        }
        folder.put(totals);
    }

    private void map(int split, JobConf conf, Tally tally) {
        try {
            MapAttempt attempt = new MapAttempt(folder, job, split, conf, guard);
            running.put(split, attempt);
            reportProgress();
            add(attempt.run(tally));
            running.remove(split);
            finished.incrementAndGet();
        } catch (Throwable e) {
            fail(ChildFailure.of(
                    "The map task of "
                            + Printable.escaped(job.splits().get(split).name()),
                    e,
                    "Correct the mapper or that part of the input."));
        }
    }

    private synchronized void add(MapTotals more) {
        totals = totals.plus(more);
    }

    private synchronized void fail(ChildFailure failure) {
        Failable.run(() -> folder.put(failure));
        Child.halt(1);
    }

    private synchronized void reportProgress() {
        double done = finished.get()
                + running.values().stream().mapToDouble(MapAttempt::progress).sum();
        Failable.run(() -> MapProgress.write(folder, new MapProgress(done, List.copyOf(running.keySet()))));
    }

    /**
     * Puts the cache files in the tasks' working folder. A job for the local runner also gets links to the files in the
     * user's folder, which it would see under that runner.
     */
    private void furnishWorkingFolder() throws IOException {
        for (SubmittedJob.CacheFile file : job.cache()) {
            Path copy = folder.root().resolve(file.copy());
            Path link = folder.work().resolve(file.link()).normalize();
            if (link.startsWith(folder.work()) && !Files.exists(link)) {
                place(copy.toFile(), link.toFile(), file.archive());
                HadoopHooks.changes().link(file.link(), link);
            }
        }
        String[] users = job.isLocal() ? new File(job.workingFolder()).list() : null;
        for (String name : requireNonNullElse(users, new String[0])) {
            if (!Files.exists(folder.work().resolve(name), LinkOption.NOFOLLOW_LINKS)) {
                Files.createSymbolicLink(folder.work().resolve(name), Path.of(job.workingFolder(), name));
            }
        }
    }

    private static void place(File copy, File link, boolean archive) throws IOException {
        Files.createDirectories(link.toPath().resolveSibling(""));
        if (archive && copy.getName().matches("(?i).*\\.(zip|jar)")) {
            FileUtil.unZip(copy, link);
        } else if (archive && copy.getName().matches("(?i).*\\.(tar|tgz|tar\\.gz)")) {
            FileUtil.unTar(copy, link);
        } else {
            FileUtil.setExecutable(copy, true);
            Files.createSymbolicLink(link.toPath(), copy.toPath());
        }
    }
}
