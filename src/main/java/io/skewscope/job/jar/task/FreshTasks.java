package io.skewscope.job.jar.task;

import io.skewscope.engine.JobDefinition;
import io.skewscope.job.jar.sample.Shuffled;
import io.skewscope.job.jar.sample.StateTest;
import java.util.List;
import java.util.Optional;
import java.util.function.ToIntFunction;
import org.apache.commons.lang3.function.FailableFunction;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** Runs the job's reducer for a {@link StateTest}, each time with newly loaded classes, as a real task has them. */
record FreshTasks(JobFiles job, JobConf conf) implements StateTest.Tasks {
    /** A reducer that writes a group's result when the next begins has up to so many groups left when its input ends. */
    private static final int LAST_GROUPS = 2;

    private <T> T inATask(FailableFunction<SampleReducer, T, Exception> work) throws Exception {
        try (SampleReducer reducer = new SampleReducer(job, conf)) {
            return work.apply(reducer);
        }
    }

    @Override
    public List<String> written(List<List<Shuffled>> groups) throws Exception {
        return inATask(reducer -> reducer.written(groups));
    }

    /** A Streaming script's output comes through a buffered pipe, so its timing says nothing. */
    @Override
    public boolean holdsBack(List<List<Shuffled>> groups) throws Exception {
        if (JobDefinition.isStreaming(conf::get) || groups.size() <= LAST_GROUPS) {
            return false;
        }
        SampleReducer.Writes all = inATask(reducer -> reducer.writes(groups));
        return all.atEndOfInput() == 0
                && all.atEnd()
                        > inATask(reducer -> reducer.writes(groups.subList(groups.size() - LAST_GROUPS, groups.size())))
                                .atEnd();
    }

    @Override
    public Optional<ToIntFunction<Shuffled>> buckets() throws Exception {
        boolean hashesWholeKey = JobDefinition.partitionerClass(conf::get)
                        .matches("org\\.apache\\.hadoop\\..*\\.(Hash|Rehash|TotalOrder)Partitioner")
                && conf.get(
                                MRJobConfig.MAP_OUTPUT_KEY_CLASS,
                                conf.get(MRJobConfig.OUTPUT_KEY_CLASS, "org.apache.hadoop.io."))
                        .startsWith("org.apache.hadoop.io.");
        return hashesWholeKey ? Optional.empty() : Optional.of(inATask(SampleReducer::buckets));
    }
}
