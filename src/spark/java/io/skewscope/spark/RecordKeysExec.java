package io.skewscope.spark;

import io.skewscope.spark.plan.Scala;
import java.util.Collections;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/** The plan node that passes a shuffle's rows on unchanged, and counts their keys on the way. */
public final class RecordKeysExec extends SparkPlan implements Scala212Node {
    private static final long serialVersionUID = 1;

    private final ShuffleKeys keys;
    private final SparkPlan child;

    /** Spark copies a node by calling its public constructor with its {@link #productElement}s. */
    public RecordKeysExec(ShuffleKeys keys, SparkPlan child) {
        this.keys = keys;
        this.child = child;
    }

    @Override
    public RDD<InternalRow> doExecute() {
        JavaRDD<InternalRow> rows = child.execute().toJavaRDD();
        RDD<?>[] result = {rows.rdd()};
        OffSwitch.attempt(() -> {
            ShuffleAccumulator counts = new ShuffleAccumulator(keys, rows.getNumPartitions(), rows.context());
            rows.context().register(counts);
            result[0] = rows.mapPartitionsWithIndex(new MapRecorder(keys, counts), true)
                    .rdd();
        });
        @SuppressWarnings("unchecked") // Either RDD has the child's rows.
        RDD<InternalRow> passedOn = (RDD<InternalRow>) result[0];
        return passedOn;
    }

    /** Leaves this node out when plans are compared, so that Spark reuses the same exchanges as without it. */
    @Override
    public SparkPlan doCanonicalize() {
        return child.canonicalized();
    }

    @Override
    public Seq<Attribute> output() {
        return Scala.seq(Scala.list(child, "output", Attribute.class));
    }

    @Override
    public Seq<SparkPlan> children() {
        return Scala.seq(Collections.singletonList(child));
    }

    @Override
    public SparkPlan withNewChildrenInternal(scala.collection.immutable.IndexedSeq<SparkPlan> children) {
        return withNewChildrenInternal((scala.collection.IndexedSeq<SparkPlan>) children);
    }

    @Override
    public SparkPlan withNewChildrenInternal(scala.collection.IndexedSeq<SparkPlan> children) {
        return new RecordKeysExec(
                keys,
                ((scala.collection.Iterable<SparkPlan>) children).iterator().next());
    }

    @Override
    public int productArity() {
        return 2;
    }

    @Override
    public Object productElement(int index) {
        return index == 0 ? keys : child;
    }

    @Override
    public boolean canEqual(Object other) {
        return other instanceof RecordKeysExec;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RecordKeysExec
                && ((RecordKeysExec) other).keys.equals(keys)
                && ((RecordKeysExec) other).child.equals(child);
    }

    @Override
    public int hashCode() {
        return child.hashCode();
    }
}
