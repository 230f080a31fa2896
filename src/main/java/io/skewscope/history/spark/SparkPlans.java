package io.skewscope.history.spark;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.engine.remedy.JoinKind;
import io.skewscope.model.plan.Adaptive;
import io.skewscope.model.plan.StagePlan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Indexes an application's query plans by the accumulators that tie plan nodes to tasks. A later plan replaces an
 * earlier one.
 */
final class SparkPlans {
    /**
     * Describes a shuffle and what the stage that reads it does with it.
     *
     * @param join the type of the join that the shuffle feeds, or null
     * @param written the accumulator that the shuffle's map stage updates
     */
    private record Use(
            StagePlan.Read read,
            @Nullable String join,
            boolean isRight,
            boolean groupsByKey,
            boolean adaptive,
            boolean split,
            long written) {}

    /** Describes the operators above a node within the same stage. */
    private record Above(
            @Nullable String join, boolean isRight, boolean groupsByKey, boolean adaptive, boolean split) {}

    private static final Pattern JOIN_NAME = Pattern.compile(
            "\\], (Inner|Cross|LeftOuter|RightOuter|FullOuter|LeftSemi|LeftAnti|ExistenceJoin|LeftSingle)");

    /** The uses of each accumulator. A shuffle that is read twice, as in a self-join, has one accumulator. */
    private final Map<Long, List<Use>> uses = new LinkedHashMap<>();

    private final Set<Long> joinOutputs = new HashSet<>();
    private final Map<Long, Integer> maps = new HashMap<>();

    void add(JsonNode root) {
        Map<Long, List<Use>> found = new LinkedHashMap<>();
        walk(new PlanNode(root), new Above(null, false, false, false, false), found);
        uses.keySet().removeAll(found.keySet());
        uses.putAll(found);
        found.values().forEach(same -> maps.putIfAbsent(same.get(0).written, 0));
    }

    private void walk(PlanNode node, Above above, Map<Long, List<Use>> found) {
        boolean adaptive = above.adaptive || node.name().equals("AdaptiveSparkPlan");
        if (node.isShuffle()) {
            found.computeIfAbsent(node.metric("records read"), id -> new ArrayList<>())
                    .add(new Use(
                            ExchangeReader.read(node),
                            above.join,
                            above.isRight,
                            above.groupsByKey,
                            adaptive,
                            above.split,
                            node.metric("shuffle records written")));
        } else if (node.isJoin()) {
            joinOutputs.add(node.metric("number of output rows"));
        }
        boolean endsStage = node.name().endsWith("Exchange") && !node.name().startsWith("Reused");
        // A partial aggregate works on whatever rows a task has, so it does not need a key's rows together.
        boolean groups = (node.name().endsWith("Aggregate") && !node.text().contains("partial_"))
                || node.name().equals("Window");
        Matcher name = JOIN_NAME.matcher(node.text());
        String join = node.isShuffleJoin() && name.find() ? name.group(1) : null;
        List<PlanNode> children = node.children();
        for (int at = 0; at < children.size(); at++) {
            walk(
                    children.get(at),
                    endsStage
                            ? new Above(null, false, false, adaptive, false)
                            : new Above(
                                    join != null ? join : above.join,
                                    join != null ? at > 0 : above.isRight,
                                    above.groupsByKey || groups,
                                    adaptive,
                                    above.split
                                            || (node.name().contains("ShuffleRead")
                                                    && node.text().contains("skewed"))),
                    found);
        }
    }

    /** Notes how many maps wrote each shuffle. */
    void stageCompleted(JsonNode info) {
        info.path("Accumulables")
                .forEach(sum -> maps.computeIfPresent(
                        sum.path("ID").asLong(),
                        (id, before) ->
                                Math.max(before, info.path("Number of Tasks").asInt())));
    }

    boolean isRead(long accumulator) {
        return uses.containsKey(accumulator);
    }

    boolean isJoinOutput(long accumulator) {
        return joinOutputs.contains(accumulator);
    }

    boolean wasSplit(Set<Long> read) {
        return read.stream()
                .flatMap(id -> requireNonNull(uses.get(id)).stream())
                .anyMatch(Use::split);
    }

    /** Returns a stage's plan, given the records that its tasks read by accumulator, or null if they read none. */
    @Nullable
    StagePlan of(Map<Long, List<Long>> taskRecords, Function<String, Optional<String>> settings) {
        List<Use> all = new ArrayList<>();
        List<StagePlan.Read> reads = new ArrayList<>();
        new TreeMap<>(taskRecords).forEach((id, records) -> {
            List<Use> same = requireNonNull(uses.get(id));
            // Another stage may read the same shuffle. This stage reads it twice only if it is both sides of a join.
            List<Use> here =
                    taskRecords.size() == 1 && same.size() == 2 && same.get(0).join != null && same.get(1).isRight
                            ? same
                            : same.subList(0, 1);
            for (Use use : here) {
                all.add(use);
                reads.add(use.read.ran(
                        maps.getOrDefault(use.written, 0),
                        records.stream().map(both -> both / here.size()).toList()));
            }
        });
        if (all.isEmpty()) {
            return null;
        }
        String join = all.get(0).join;
        JoinKind kind = join == null ? null : JoinKind.named(join).orElse(null);
        if (kind != null && reads.size() == 2) {
            boolean secondLeads = (kind == JoinKind.INNER || kind == JoinKind.FULL_OUTER)
                    ? reads.get(1).records() > reads.get(0).records()
                    : (all.get(1).isRight == "RightOuter".equals(join));
            Collections.rotate(reads, secondLeads ? 1 : 0);
        }
        return new StagePlan(
                reads,
                kind,
                all.get(0).groupsByKey,
                Adaptive.of(settings).turned(all.get(0).adaptive),
                settings.apply("spark.sql.session.timeZone").orElse(null));
    }
}
