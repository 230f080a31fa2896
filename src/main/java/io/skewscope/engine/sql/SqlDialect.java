package io.skewscope.engine.sql;

/** The differences between Spark's SQL and Hive's. */
public enum SqlDialect {
    SPARK,
    HIVE;

    /** Returns the settings that keep the engine from fusing the two stages of a salted aggregate. */
    String beforeMerge() {
        return this == HIVE ? "SET hive.optimize.reducededuplication=false;\n" : "";
    }

    /**
     * Returns the settings that allow a broadcast. Hive measures the table in memory, where it may be ten times its
     * stored size.
     */
    String beforeBroadcast(long bytes) {
        return this == HIVE
                ? "SET hive.auto.convert.join=true;\nSET hive.auto.convert.join.noconditionaltask.size="
                        + Math.max(10_000_000, 10 * bytes) + ";\n"
                : "";
    }

    String broadcastHint() {
        return this == SPARK ? "/*+ BROADCAST(r) */ " : "";
    }

    /** Returns SQL that hashes a whole row. Spark can't hash a map or a variant, but it can hash their text. */
    String hashOfRow() {
        return this == SPARK ? "hash(CAST(struct(l.*) AS STRING))" : "hash(*)";
    }

    /**
     * Returns whether a row can be passed as one struct, which keeps the salt out of the result without naming every
     * column.
     */
    boolean packsRows() {
        return this == SPARK;
    }
}
