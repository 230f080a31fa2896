package io.skewscope.engine.hive;

import io.skewscope.base.error.Warning;
import io.skewscope.base.text.Labels;
import io.skewscope.engine.Engine;
import io.skewscope.engine.JobProperties;
import io.skewscope.engine.partition.Hashed;
import io.skewscope.engine.remedy.RemedyCode;
import io.skewscope.engine.sql.SqlDialect;
import io.skewscope.engine.sql.SqlPartitioner;
import io.skewscope.engine.sql.SqlRemedies;
import io.skewscope.engine.sql.SqlType;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Hive's hashes. {@code docs/spark.md} says which query gets which. */
public enum HivePartitioner implements SqlPartitioner {
    HIVE_TEZ,
    HIVE3_TEZ,
    HIVE_V2,
    HIVE_V1;

    private static final Engine ENGINE = new Engine(
            "hive",
            new Engine.Terms(
                    "reducer",
                    "reduce stage",
                    "job",
                    "SET mapreduce.job.reduces=%d;",
                    "--hiveconf mapreduce.job.reduces=%d"),
            List.of("\\N"),
            "hive-tez",
            10,
            Engine.Costs.OF_TEZ,
            Set.of(Engine.Trait.HAS_NULLS, Engine.Trait.FILTERS_NULL_JOIN_KEYS, Engine.Trait.COMBINES_BY_ITSELF));

    @Override
    public String label() {
        return Labels.of(this);
    }

    @Override
    public Engine engine() {
        return ENGINE;
    }

    @Override
    public List<SqlType.Kind> provenTypes() {
        return List.of(SqlType.Kind.STRING, SqlType.Kind.INT, SqlType.Kind.BIGINT);
    }

    @Override
    public Hashed hash(List<SqlType> types) {
        return switch (this) {
            case HIVE_TEZ -> HiveHash.tez(types, 1);
            case HIVE3_TEZ -> HiveHash.tez(types, 0);
            case HIVE_V2 -> HiveHash.v2(types);
            case HIVE_V1 -> HiveHash.v1(types);
        };
    }

    /**
     * Returns the hash that replaces this one once the number of reducers is set. Tez uses its own hash only while Hive
     * picks that number.
     */
    private Optional<HivePartitioner> onceCountIsSet() {
        return this == HIVE_TEZ || this == HIVE3_TEZ ? Optional.of(HIVE_V2) : Optional.empty();
    }

    @Override
    public List<Warning> warnings() {
        return onceCountIsSet().stream()
                .map(other -> Warning.of(
                        "%s holds only while Hive picks the count itself. Fixing it with %s changes the hash to %s.",
                        label(),
                        JobProperties.REDUCES,
                        other.label()
                                + (this == HIVE3_TEZ
                                        ? ", or to " + HIVE_V1.label() + " unless the tables have bucketing_version 2"
                                        : "")))
                .toList();
    }

    @Override
    public RemedyCode remedyCode(List<SqlType> types) {
        return new SqlRemedies(
                this,
                types,
                onceCountIsSet().map(other -> new RemedyCode.OtherHash(other.label(), other.hash(types))),
                SqlDialect.HIVE);
    }
}
