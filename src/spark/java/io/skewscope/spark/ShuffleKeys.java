package io.skewscope.spark;

import io.skewscope.spark.plan.KeyText;
import io.skewscope.spark.plan.Scala;
import io.skewscope.spark.plan.StageWork;
import java.io.Serializable;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BinaryExpression;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection$;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.jspecify.annotations.Nullable;

/** One shuffle's key: how to compute it from a row, and how to write it in the log. */
public final class ShuffleKeys implements Serializable {
    /** A column's value is cut to this many characters. */
    static final int MOST_CHARS = 100;

    static final String CUT = "\u2026";

    private static final long serialVersionUID = 1;

    /** Mixed into a key's tag, so that a hidden value can't be found by trying values. It never enters the log. */
    private static final long SECRET = new SecureRandom().nextLong();

    final int partitions;

    /** What the stage that reads the shuffle was planned to do, or null if that is unknown. */
    final @Nullable StageWork reader;

    private final List<Expression> columns;
    private final Expression hash;
    private final List<Attribute> input;
    private final List<Boolean> hidden;

    ShuffleKeys(ShuffleExchangeExec exchange, HiddenColumns hiding, @Nullable StageWork reader) {
        this.reader = reader;
        HashPartitioning partitioning = (HashPartitioning) exchange.outputPartitioning();
        partitions = partitioning.numPartitions();
        columns = Scala.list(partitioning, "expressions", Expression.class);
        hash = ((BinaryExpression) partitioning.partitionIdExpression()).left();
        input = Scala.list(exchange.child(), "output", Attribute.class);
        hidden = hiding.among(columns, exchange);
    }

    int width() {
        return columns.size();
    }

    /** Returns a projection to the key's columns, and then the hash that Spark takes of them. */
    UnsafeProjection projection() {
        List<Expression> all = new ArrayList<>(columns);
        all.add(hash);
        return (UnsafeProjection) Scala.call(UnsafeProjection$.MODULE$, "create", Scala.seq(all), Scala.seq(input));
    }

    boolean hidesAny() {
        return hidden.contains(true);
    }

    List<String> types() {
        return columns.stream().map(column -> column.dataType().catalogString()).collect(Collectors.toList());
    }

    boolean isHidden(int column) {
        return hidden.get(column);
    }

    /** Returns a projected key's columns as text, cut short. A hidden column is empty, unless it is null. */
    @Nullable
    String[] spell(UnsafeRow key) {
        @Nullable String[] cells = new String[width()];
        for (int at = 0; at < cells.length; at++) {
            cells[at] = key.isNullAt(at)
                    ? null
                    : hidden.get(at)
                            ? ""
                            : cut(KeyText.of(key, at, columns.get(at).dataType(), MOST_CHARS + 1));
        }
        return cells;
    }

    private static String cut(String text) {
        return text.codePointCount(0, text.length()) <= MOST_CHARS
                ? text
                : text.substring(0, text.offsetByCodePoints(0, MOST_CHARS)) + CUT;
    }

    /** Returns a short tag that tells apart keys whose values are hidden or cut, within one application. */
    static String tag(long fingerprint) {
        return String.format("#%08x", (int) KeySketch.mix(KeySketch.mix(fingerprint ^ SECRET) + SECRET));
    }

    @Override
    public String toString() {
        return "for Skewscope";
    }
}
