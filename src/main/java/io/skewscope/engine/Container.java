package io.skewscope.engine;

import java.util.OptionalDouble;
import org.apache.hadoop.mapred.JobConf;
import org.jspecify.annotations.Nullable;

/**
 * What a job asks of YARN for its reducers, by its own properties.
 *
 * @param noun what the engine's users call it
 * @param tasks how many tasks run in it at once
 * @param masterBytes the memory of the job's application master
 * @param most how many of them the job may have
 * @param unset the property that would give its memory, or null if the job sets that
 */
public record Container(
        String noun,
        double memoryBytes,
        int cores,
        int tasks,
        double masterBytes,
        long most,
        @Nullable String unset) {

    private static final double MEBIBYTE = 1 << 20;
    private static final String EXECUTOR_MEMORY = "spark.executor.memory";

    /** The defaults here are those of Hadoop 3, Hive 3 and 4, and Spark 3.5 and 4. */
    public enum Kind {
        REDUCER("mapreduce.job.queuename"),
        TEZ_TASK("tez.queue.name"),
        EXECUTOR("spark.yarn.queue");

        public final String queueProperty;

        Kind(String queueProperty) {
            this.queueProperty = queueProperty;
        }

        public Container of(JobSettings job) {
            return switch (this) {
                case REDUCER -> ofReducer(job);
                case TEZ_TASK -> ofTez(job);
                case EXECUTOR -> ofExecutor(job);
            };
        }
    }

    /** Hadoop derives a container's memory from the heap's where only that is set. */
    private static Container ofReducer(JobSettings job) {
        String memory = "mapreduce.reduce.memory.mb";
        OptionalDouble mebibytes = job.positive(memory);
        int heap = job.first("mapreduce.reduce.java.opts", "mapred.child.java.opts")
                .map(JobConf::parseMaximumHeapSizeMB)
                .orElse(-1);
        double ofHeap = Math.ceil(
                heap / job.positive("mapreduce.job.heap.memory-mb.ratio").orElse(0.8));
        return new Container(
                "container",
                MEBIBYTE * mebibytes.orElse(heap > 0 ? ofHeap : 1024),
                (int) job.positive("mapreduce.reduce.cpu.vcores").orElse(1),
                1,
                MEBIBYTE * job.positive("yarn.app.mapreduce.am.resource.mb").orElse(1536),
                Long.MAX_VALUE,
                mebibytes.isPresent() || heap > 0 ? null : memory);
    }

    private static Container ofTez(JobSettings job) {
        String memory = "hive.tez.container.size";
        OptionalDouble mebibytes = job.positive(memory, "mapreduce.map.memory.mb", "mapreduce.reduce.memory.mb");
        return new Container(
                "container",
                MEBIBYTE * mebibytes.orElse(1024),
                (int) job.positive("hive.tez.cpu.vcores", "mapreduce.map.cpu.vcores")
                        .orElse(1),
                1,
                MEBIBYTE * job.positive("tez.am.resource.memory.mb").orElse(1024),
                Long.MAX_VALUE,
                mebibytes.isPresent() ? null : memory);
    }

    private static Container ofExecutor(JobSettings job) {
        double heap = executorHeap(job);
        double overhead = job.bytes("spark.executor.memoryOverhead", MEBIBYTE)
                .orElse(Math.max(
                        384 * MEBIBYTE,
                        heap
                                * job.positive("spark.executor.memoryOverheadFactor")
                                        .orElse(0.1)));
        OptionalDouble most = job.positive(
                job.isTrue("spark.dynamicAllocation.enabled")
                        ? "spark.dynamicAllocation.maxExecutors"
                        : "spark.executor.instances");
        return new Container(
                "executor",
                heap
                        + overhead
                        + offHeap(job)
                        + job.bytes("spark.executor.pyspark.memory", MEBIBYTE).orElse(0),
                (int) job.positive("spark.executor.cores").orElse(1),
                executorTasks(job),
                1024 * MEBIBYTE,
                (long) most.orElse(Double.POSITIVE_INFINITY),
                job.first(EXECUTOR_MEMORY).isPresent() ? null : EXECUTOR_MEMORY);
    }

    private static double executorHeap(JobSettings job) {
        return job.bytes(EXECUTOR_MEMORY, MEBIBYTE).orElse(1024 * MEBIBYTE);
    }

    private static double offHeap(JobSettings job) {
        return job.isTrue("spark.memory.offHeap.enabled")
                ? job.bytes("spark.memory.offHeap.size", 1).orElse(0)
                : 0;
    }

    private static int executorTasks(JobSettings job) {
        return (int) Math.max(
                1,
                job.positive("spark.executor.cores").orElse(1)
                        / job.positive("spark.task.cpus").orElse(1));
    }

    /** Returns the memory in which one of Spark's tasks sorts, joins and aggregates. Spark reserves 300 MiB of the heap. */
    static double memoryOfASparkTask(JobSettings job) {
        double unified = Math.max(150 * MEBIBYTE, executorHeap(job) - 300 * MEBIBYTE)
                * job.positive("spark.memory.fraction").orElse(0.6);
        return (unified + offHeap(job)) / executorTasks(job);
    }
}
