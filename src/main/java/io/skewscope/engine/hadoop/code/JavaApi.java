package io.skewscope.engine.hadoop.code;

import java.util.Locale;

/** The API that a job is written in, which generated code must use too. */
public enum JavaApi {
    NEW("job.setNumReduceTasks(%d);", "job.setPartitionerClass(%s.class);", "context.write(key, value)", "//"),
    OLD("conf.setNumReduceTasks(%d);", "conf.setPartitionerClass(%s.class);", "output.collect(key, value)", "//"),
    STREAMING("-D mapreduce.job.reduces=%d", "-partitioner %s", "printing the record", "#");

    private final String count;
    private final String partitioner;
    private final String emit;
    private final String comment;

    JavaApi(String count, String partitioner, String emit, String comment) {
        this.count = count;
        this.partitioner = partitioner;
        this.emit = emit;
        this.comment = comment;
    }

    String count(int reducers) {
        return String.format(Locale.ROOT, count, reducers);
    }

    String partitioner(String className) {
        return String.format(Locale.ROOT, partitioner, className);
    }

    /** Returns the code or phrase for how a mapper emits a record. */
    String emit() {
        return emit;
    }

    String comment(String text) {
        return comment + " " + text;
    }
}
