package io.skewscope.job.jar;

import static java.util.stream.Collectors.joining;

import io.skewscope.job.cluster.KeylessInputFormat;
import io.skewscope.job.jar.child.SubmittedJob;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;

/**
 * Makes one placeholder split for each chosen split of the user's job, on the same hosts. A placeholder's start offset
 * holds the number of the real split.
 */
public final class ListedSplits extends KeylessInputFormat {
    private static final String PROPERTY = "skewscope.splits";

    static void saveIn(Configuration settings, List<Integer> numbers, List<SubmittedJob.Split> all) {
        settings.set(
                PROPERTY,
                numbers.stream()
                        .map(number -> number + " " + all.get(number).length() + " "
                                + String.join(" ", all.get(number).hosts()))
                        .collect(joining("\n")));
    }

    @Override
    public List<InputSplit> getSplits(JobContext job) {
        return job.getConfiguration()
                .getRaw(PROPERTY)
                .lines()
                .map(line -> line.strip().split(" ", -1))
                .<InputSplit>map(words -> new FileSplit(
                        new org.apache.hadoop.fs.Path("/split"),
                        Long.parseLong(words[0]),
                        Long.parseLong(words[1]),
                        Arrays.copyOfRange(words, 2, words.length)))
                .toList();
    }
}
