package io.skewscope.job.jar.child;

import io.skewscope.base.guard.Child;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.apache.hadoop.mapred.JobConf;

/** The main class of a child JVM that runs a submitted job's tasks, in a folder that holds their cache files. */
public final class TaskMain {
    public enum Goal {
        /** Only the maps run, and their output is counted and thrown away. */
        COUNT,
        /** The whole job runs, since something needs its result. Its maps' output is counted too. */
        RUN
    }

    /** Which splits to map, for how many reducers, on how many threads. */
    public record ChildArguments(Goal goal, List<Integer> splits, int reducers, int threads) implements Serializable {}

    private TaskMain() {}

    public static void main(String[] arguments) throws IOException {
        Child child = Child.attach(arguments);
        RunFolder folder = new RunFolder(child.folder());
        try {
            ChildArguments asked = folder.get(ChildArguments.class).orElseThrow();
            JobFiles job = JobFiles.open(child);
            JobConf conf = job.configuration(asked.reducers);
            if (asked.goal == Goal.RUN) {
                folder.put(new WholeRun(job, conf, asked.threads).run(asked.splits));
            } else {
                DiscardedOutput.useIn(conf);
                folder.put(new MapRunner(job, conf).run(asked.splits, asked.threads));
            }
        } catch (Throwable e) {
            folder.fail(
                    ChildFailure.of("Preparing the tasks", e, "Check the job's cache files and its output format."));
        }
        Child.halt(0);
    }
}
