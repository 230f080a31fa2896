package io.skewscope.engine.catalog;

import io.skewscope.engine.Engine;
import io.skewscope.engine.ShuffleSpec;
import io.skewscope.engine.spark.QueryShuffle;
import io.skewscope.engine.spark.SparkPartitioner;
import java.time.ZoneId;
import java.util.List;

/** The engine that plans a query, and the shuffle of the keys that it has counted. */
public final class QueryShuffles {
    public static final Engine ENGINE = SparkPartitioner.SPARK_SQL.engine();

    private QueryShuffles() {}

    public static ShuffleSpec of(List<String> typeNames, ZoneId zone) {
        return QueryShuffle.of(typeNames, zone);
    }
}
