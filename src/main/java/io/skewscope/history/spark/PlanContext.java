package io.skewscope.history.spark;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Describes the operators above a plan's node within the same stage.
 *
 * @param join Spark's name for the type of the nearest shuffled join above, or null
 * @param isDirect whether nothing but sorts lies between the node and that join, and no other join is above it
 * @param reader the text of the adaptive read above the node, or empty
 */
record PlanContext(
        @Nullable String join,
        boolean isRight,
        boolean isDirect,
        boolean groupsByKey,
        boolean adaptive,
        String reader,
        boolean feedsAShuffle) {
    static final PlanContext TOP = new PlanContext(null, false, false, false, false, "", false);

    private static final Pattern JOIN_NAME = Pattern.compile(
            "\\], (Inner|Cross|LeftOuter|RightOuter|FullOuter|LeftSemi|LeftAnti|ExistenceJoin|LeftSingle)");

    private static final Pattern PASSES_ROWS_ON = Pattern.compile(
            "Sort|InputAdapter|WholeStageCodegen.*|.*QueryStage|.*ShuffleRead.*|ReusedExchange|RecordKeys");

    /** Returns the context of the node's child with this index. */
    PlanContext below(PlanNode node, int child) {
        boolean adapts = adaptive || node.name().equals("AdaptiveSparkPlan");
        if (node.name().endsWith("Exchange") && !node.name().startsWith("Reused")) {
            return new PlanContext(null, false, false, false, adapts, "", true);
        }
        Matcher name = JOIN_NAME.matcher(node.text());
        if (node.isShuffleJoin() && name.find()) {
            return new PlanContext(name.group(1), child > 0, join == null, groupsByKey, adapts, reader, false);
        }
        // A partial aggregate works on whatever rows a task has, so it does not need a key's rows together.
        // The first half of a DISTINCT has no functions that would mark it as one.
        boolean isPartial = node.text().contains("partial_")
                || (feedsAShuffle && node.text().contains("functions=[]"));
        boolean groups =
                (node.name().endsWith("Aggregate") && !isPartial) || node.name().equals("Window");
        return new PlanContext(
                join,
                isRight,
                isDirect && PASSES_ROWS_ON.matcher(node.name()).matches(),
                groupsByKey || groups,
                adapts,
                node.name().contains("ShuffleRead") ? node.text() : reader,
                feedsAShuffle && PASSES_ROWS_ON.matcher(node.name()).matches());
    }
}
