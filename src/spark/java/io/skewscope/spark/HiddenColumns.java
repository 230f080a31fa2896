package io.skewscope.spark;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.internal.SQLConf;
import org.slf4j.LoggerFactory;

/**
 * Decides which keys' values stay out of the log: those of the columns that the user named or that Spark would redact,
 * and whatever may hold the same values.
 */
final class HiddenColumns {
    private static final String SETTING = "spark.skewscope.hide";

    /** Spark's own default for {@code spark.redaction.regex}. */
    private static final String USUAL_REDACTION = "(?i)secret|password|token|access[.]?key";

    /** The names that the session's analysed queries tie to hidden columns, before the optimizer can blur that. */
    private final Set<String> tied = ConcurrentHashMap.newKeySet();

    /** The user's names that some column has had. */
    private final Set<String> matched = ConcurrentHashMap.newKeySet();

    private final Set<String> reported = ConcurrentHashMap.newKeySet();

    /** A field such as {@code user.email} goes by its last part. */
    private static Set<String> named(SQLConf settings) {
        return Arrays.stream(settings.getConfString(SETTING, "").split(","))
                .map(name -> name.replaceAll("[`'\"]", "")
                        .replaceFirst(".*\\.", "")
                        .trim()
                        .toLowerCase(Locale.ROOT))
                .filter(name -> !name.isEmpty())
                .collect(Collectors.toSet());
    }

    private Lineage lineage(SQLConf settings) {
        Lineage lineage = new Lineage(
                named(settings),
                Pattern.compile(settings.getConfString("spark.redaction.regex", USUAL_REDACTION)),
                matched);
        lineage.hidden.addAll(tied);
        return lineage;
    }

    /** Notes what an analysed query says of the named columns. */
    void learn(LogicalPlan query) {
        if (!named(query.conf()).isEmpty()) {
            Lineage lineage = lineage(query.conf());
            lineage.follow(query);
            tied.addAll(lineage.hidden);
        }
    }

    /** Returns whether each key of the exchange is hidden. While a name matches no column, as if misspelt, all are. */
    List<Boolean> among(List<Expression> keys, SparkPlan exchange) {
        Lineage lineage = lineage(exchange.conf());
        lineage.follow(exchange);
        Set<String> unmatched = new TreeSet<>(named(exchange.conf()));
        unmatched.removeAll(matched);
        if (!unmatched.contains("*") && reported.addAll(unmatched)) {
            LoggerFactory.getLogger(KeyRecorder.class)
                    .warn(
                            "{} names {}, and no column has had that name yet. Until one has, all keys are hidden.",
                            SETTING,
                            unmatched);
        }
        return keys.stream()
                .map(key -> !unmatched.isEmpty() || lineage.reads(key))
                .collect(Collectors.toList());
    }
}
