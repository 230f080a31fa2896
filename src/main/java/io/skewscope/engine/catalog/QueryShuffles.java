package io.skewscope.engine.catalog;

import io.skewscope.engine.Engine;
import io.skewscope.engine.ShuffleSpec;
import io.skewscope.engine.spark.DataFrameCode;
import io.skewscope.engine.spark.QueryShuffle;
import io.skewscope.engine.spark.SparkPartitioner;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The engine that plans a query, and the shuffle of the keys that it has counted. */
public final class QueryShuffles {
    public static final Engine ENGINE = SparkPartitioner.SPARK_SQL.engine();

    private QueryShuffles() {}

    /** {@code placedBy} names what chose the partitions, or is null for the hash. */
    public static ShuffleSpec of(List<String> typeNames, ZoneId zone, @Nullable String placedBy) {
        return QueryShuffle.of(typeNames, zone, placedBy);
    }

    /** Returns the shuffle with its remedies written for a program. {@code keys} has each side's key expressions. */
    public static ShuffleSpec forDataFrames(ShuffleSpec spec, List<List<String>> keys) {
        return spec.with(new DataFrameCode(spec.remedyCode(), keys));
    }
}
