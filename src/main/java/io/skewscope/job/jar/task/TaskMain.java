package io.skewscope.job.jar.task;

import io.skewscope.job.ReducerFindings;
import io.skewscope.job.jar.child.ChildFailure;
import io.skewscope.job.jar.child.RunFolder;
import io.skewscope.job.jar.overlay.HadoopHooks;
import io.skewscope.job.jar.sample.RecordLogs;
import io.skewscope.sandbox.Child;
import java.io.IOException;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.mapred.JobConf;

/** The main class of a child JVM that runs a submitted job's tasks, in a folder that holds their cache files. */
public final class TaskMain {
    public enum Goal {
        /** Only the maps run, and their output is counted and thrown away. */
        COUNT,
        /** The whole job runs, since something needs its result. Its maps' output is counted too. */
        RUN
    }

    /** Which splits to map, for how many reducers, on how many threads, and what to ask of the reducer afterwards. */
    public record ChildArguments(
            Goal goal, List<Integer> splits, int reducers, int threads, Set<ReducerFindings.Question> questions)
            implements Serializable {}

    private TaskMain() {}

    public static void main(String[] arguments) throws IOException {
        Child child = Child.attach(arguments);
        RunFolder folder = new RunFolder(child.folder());
        try {
            ChildArguments asked = folder.get(ChildArguments.class).orElseThrow();
            JobFiles job = JobFiles.open(child);
            JobConf conf = job.configuration(asked.reducers);
            JobConf ofTasks = new JobConf(conf);
            // An output format without a folder, such as a database's, is never opened.
            if (asked.goal == Goal.COUNT || !JobFiles.writesFiles(conf)) {
                DiscardedOutput.useIn(ofTasks);
            }
            RecordLogs logs = new RecordLogs(folder.temporary(), asked.questions.isEmpty() ? List.of() : asked.splits);
            long start = System.nanoTime();
            folder.put(
                    asked.goal == Goal.RUN
                            ? new WholeRun(job, ofTasks, asked.threads, logs).run(asked.splits)
                            : new MapRunner(job, ofTasks, logs).run(asked.splits, asked.threads));
            if (!asked.questions.isEmpty()) {
                folder.put(new ReducerStudy(job, conf, asked.questions)
                        .run(logs, Duration.ofNanos(System.nanoTime() - start)));
                // Later jobs must get the side files of the whole run, and not those of a sample.
                HadoopHooks.changes().journal().rewind();
            }
        } catch (Throwable e) {
            folder.fail(
                    ChildFailure.of("Preparing the tasks", e, "Check the job's cache files and its output format."));
        }
        Child.halt(0);
    }
}
