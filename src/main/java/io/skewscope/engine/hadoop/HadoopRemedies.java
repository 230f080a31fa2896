package io.skewscope.engine.hadoop;

import static java.util.Objects.requireNonNull;

import io.skewscope.base.error.Message;
import io.skewscope.engine.JobDefinition;
import io.skewscope.engine.hadoop.code.HadoopCode;
import io.skewscope.engine.hadoop.code.JavaApi;
import io.skewscope.engine.hadoop.key.GroupKeys;
import io.skewscope.engine.hadoop.key.WritableKeys;
import io.skewscope.engine.hadoop.key.WritableType;
import io.skewscope.engine.hadoop.order.SampledOrder;
import io.skewscope.engine.partition.PartitionerFactory;
import io.skewscope.engine.partition.Sampling;
import io.skewscope.engine.remedy.CodeFile;
import io.skewscope.engine.remedy.Operation;
import io.skewscope.engine.remedy.Placing;
import io.skewscope.engine.remedy.Remedy;
import io.skewscope.engine.remedy.RemedyCode;
import io.skewscope.key.KeyFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The remedies for a MapReduce job, which can use any partitioner. A partitioner can be generated for keys of a
 * built-in type, or for groups. The latter finds its groups with the job's comparator, and leaves all other keys to the
 * job's own partitioner.
 */
public record HadoopRemedies(
        @Override Placing placing,
        KeyFormat format,
        PartitionerFactory own,
        JavaApi api,
        String ownClass,
        Sampling sampling,
        JobDefinition.Lookup job)
        implements RemedyCode {
    /** Returns how a partitioner places keys. The name is a built-in one's label, or a class. */
    public static Placing placingOf(String name) {
        return HadoopPartitioner.named(name)
                .map(builtIn -> switch (builtIn) {
                    case HASH, REHASH -> Placing.HASHED;
                    case KEY_FIELD, BINARY -> Placing.BY_PREFIX;
                    case TOTAL_ORDER -> Placing.RANGES;
                })
                .orElse(Placing.OWN_CLASS);
    }

    private Optional<WritableKeys> keys() {
        return format instanceof WritableKeys keys ? Optional.of(keys) : Optional.empty();
    }

    @Override
    public Optional<PartitionerFactory> partitionerBesideRoutes() {
        if (format instanceof GroupKeys) {
            return own.ordersKeys() ? Optional.empty() : Optional.of(own);
        }
        return keys().map(keys -> HadoopHash.plain(keys.type()));
    }

    @Override
    public Optional<PartitionerFactory> rehashed() {
        return keys().filter(keys -> !HadoopPartitioner.REHASH.answersTo(ownClass))
                .map(keys -> HadoopHash.rehashed(keys.type()));
    }

    @Override
    public Optional<PartitionerFactory> sampledRanges() {
        return keys().filter(keys -> keys.type() != WritableType.JAVA_STRING)
                .map(keys -> new SampledOrder(keys, sampling));
    }

    @Override
    public Optional<PartitionerFactory> bucketed() {
        boolean keepsMore = placing == Placing.BY_PREFIX || placing == Placing.OWN_CLASS || format instanceof GroupKeys;
        return keepsMore && !own.ordersKeys()
                ? Optional.of(own instanceof Pinned pinned ? pinned.rest() : own)
                : Optional.empty();
    }

    @Override
    public Optional<Message> obstacleTo(Remedy remedy, Operation operation) {
        return operation instanceof Operation.DistinctCount
                        && format instanceof GroupKeys
                        && remedy instanceof Remedy.Routes routed
                        && routed.splitsKeys()
                ? Optional.of(Message.of(
                        "the counted value may be in the job's own key class, where no generated code can find it"))
                : Optional.empty();
    }

    /** A Streaming job runs as one of the old API, with the same classes and its reducer's command as the combiner. */
    @Override
    public Optional<List<CodeFile>> runnable(Remedy remedy, Target target) {
        HadoopCode code =
                new HadoopCode(remedy, target, format, api == JavaApi.STREAMING ? JavaApi.OLD : api, ownClass, job);
        List<CodeFile> files = new ArrayList<>(code.files());
        if (code.needsTheUser()) {
            return Optional.empty();
        }
        String lines = requireNonNull(files.get(0).text());
        if (api == JavaApi.STREAMING
                && remedy instanceof Remedy.Combine
                && target.operation().merging() == Operation.Merging.BY_THE_REDUCER
                && job.get("stream.reduce.streamprocessor") != null) {
            lines += """
                    conf.set("mapred.combiner.class", "org.apache.hadoop.streaming.PipeCombiner");
                    conf.set("stream.combine.streamprocessor", conf.get("stream.reduce.streamprocessor"));
                    """;
        }
        String submit = lines.contains("MergeStage.runAfter")
                ? ""
                : api == JavaApi.NEW ? "job.waitForCompletion(true);\n" : "JobClient.runJob(conf);\n";
        files.set(0, CodeFile.of(files.get(0).name(), lines + submit));
        return Optional.of(files);
    }

    @Override
    public List<CodeFile> files(Remedy remedy, Target target) {
        return new HadoopCode(remedy, target, format, api, ownClass, job).files();
    }
}
