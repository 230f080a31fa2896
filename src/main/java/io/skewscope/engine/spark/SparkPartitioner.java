package io.skewscope.engine.spark;

import io.skewscope.base.text.Labels;
import io.skewscope.engine.Engine;
import io.skewscope.engine.partition.Hashed;
import io.skewscope.engine.remedy.RemedyCode;
import io.skewscope.engine.sql.SqlDialect;
import io.skewscope.engine.sql.SqlPartitioner;
import io.skewscope.engine.sql.SqlRemedies;
import io.skewscope.engine.sql.SqlType;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.rdd.RDD;

/** Spark's two shuffles, which differ enough to count as two engines. */
public enum SparkPartitioner implements SqlPartitioner {
    SPARK_SQL,
    SPARK_RDD;

    private static final Engine SQL = new Engine(
            "spark-sql",
            new Engine.Terms(
                    "partition",
                    "stage",
                    "stage",
                    "SET spark.sql.shuffle.partitions=%d;",
                    "--conf spark.sql.shuffle.partitions=%d"),
            List.of(""),
            "spark-sql",
            200,
            Engine.Costs.OF_SPARK,
            Set.of(
                    Engine.Trait.HAS_NULLS,
                    Engine.Trait.DEALS_ROWS,
                    Engine.Trait.COMBINES_BY_ITSELF,
                    Engine.Trait.FILTERS_NULL_JOIN_KEYS,
                    Engine.Trait.INFERS_JSON_TYPES,
                    Engine.Trait.ADAPTS));

    private static final Engine RDD = new Engine(
            "spark-rdd",
            new Engine.Terms(
                    "partition",
                    "stage",
                    "stage",
                    "rdd.partitionBy(new HashPartitioner(%d))",
                    "--conf spark.default.parallelism=%d"),
            List.of(""),
            "spark-rdd",
            200,
            Engine.Costs.OF_SPARK,
            Set.of(Engine.Trait.HAS_NULLS, Engine.Trait.DEALS_ROWS));

    @Override
    public String label() {
        return Labels.of(this);
    }

    @Override
    public Engine engine() {
        return this == SPARK_SQL ? SQL : RDD;
    }

    @Override
    public List<SqlType.Kind> provenTypes() {
        return this == SPARK_SQL
                ? List.of(SqlType.Kind.values())
                : List.of(SqlType.Kind.STRING, SqlType.Kind.INT, SqlType.Kind.BIGINT);
    }

    @Override
    public Hashed hash(List<SqlType> types) {
        return this == SPARK_SQL ? SparkHash.sql(types) : SparkHash.rdd(types);
    }

    @Override
    public RemedyCode remedyCode(List<SqlType> types) {
        return this == SPARK_SQL ? new SqlRemedies(this, types, Optional.empty(), SqlDialect.SPARK) : new RddCode(RDD);
    }
}
