package io.skewscope.engine.hadoop;

import io.skewscope.engine.hadoop.code.HadoopCode;
import io.skewscope.engine.hadoop.code.JavaApi;
import io.skewscope.engine.hadoop.key.GroupKeys;
import io.skewscope.engine.hadoop.key.WritableKeys;
import io.skewscope.engine.hadoop.key.WritableType;
import io.skewscope.engine.hadoop.order.SampledOrder;
import io.skewscope.engine.partition.Hashed;
import io.skewscope.engine.partition.PartitionerFactory;
import io.skewscope.engine.partition.Sampling;
import io.skewscope.engine.remedy.CodeFile;
import io.skewscope.engine.remedy.Remedy;
import io.skewscope.engine.remedy.RemedyCode;
import io.skewscope.key.KeyFormat;
import java.util.List;
import java.util.Optional;

/**
 * The remedies for a MapReduce job, which can use any partitioner. A partitioner can be generated for keys of a
 * built-in type, or for groups. The latter finds its groups with the job's comparator, and leaves all other keys to the
 * job's own partitioner.
 */
public record HadoopRemedies(String name, KeyFormat format, PartitionerFactory own, JavaApi api, String ownClass)
        implements RemedyCode {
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
        return keys().filter(keys -> !HadoopPartitioner.REHASH.answersTo(name))
                .map(keys -> HadoopHash.rehashed(keys.type()));
    }

    @Override
    public Optional<PartitionerFactory> sampledRanges() {
        return keys().filter(keys -> keys.type() != WritableType.JAVA_STRING)
                .map(keys -> new SampledOrder(keys, Sampling.USUAL));
    }

    @Override
    public Optional<String> lostIfReplaced() {
        boolean onlySpreads = own instanceof Hashed hashed && !hashed.readsPartOfKey();
        return onlySpreads || format instanceof GroupKeys ? Optional.empty() : Optional.of(own.title());
    }

    @Override
    public List<CodeFile> files(Remedy remedy, Target target) {
        return new HadoopCode(remedy, target, format, api, ownClass).files();
    }
}
