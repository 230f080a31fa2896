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

    /** Returns the arguments that hash a whole row. Spark can't hash a map or a variant, but it can hash their text. */
    String wholeRow() {
        return this == SPARK ? "CAST(struct(l.*) AS STRING)" : "*";
    }

    /**
     * Writes a column reference after {@code prefix}, which is empty or ends in a dot. Spark takes a name that needs
     * an escape as a string. Hive has no way to write one, so the user must rename that column.
     */
    String column(String prefix, String name) {
        String quoted = SqlText.quoted(prefix, name);
        if (SqlText.isQuotable(name)) {
            return quoted;
        }
        return this == SPARK
                ? "IDENTIFIER(" + SqlText.string(quoted) + ")"
                : SqlText.quoted(prefix, "rename_" + name.replaceAll("\\W", "_"));
    }

    /**
     * Returns whether a row can be passed as one struct, which keeps the salt out of the result without naming every
     * column.
     */
    boolean packsRows() {
        return this == SPARK;
    }
}
