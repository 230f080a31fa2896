package io.skewscope.job.jar.task;

import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.lib.NullOutputFormat;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/**
 * Replaces the job's output format, which might open a database. It is still a file output format, since mappers use
 * its committer to find the folder for side files.
 */
final class DiscardedOutput<K, V> extends FileOutputFormat<K, V> {
    static void useIn(JobConf conf) {
        conf.set(MRJobConfig.OUTPUT_FORMAT_CLASS_ATTR, DiscardedOutput.class.getName());

        conf.setOutputFormat(NullOutputFormat.class);
        conf.setOutputCommitter(org.apache.hadoop.mapred.FileOutputCommitter.class);
    }

    @Override
    public RecordWriter<K, V> getRecordWriter(TaskAttemptContext context) {
        return new org.apache.hadoop.mapreduce.lib.output.NullOutputFormat<K, V>().getRecordWriter(context);
    }
}
