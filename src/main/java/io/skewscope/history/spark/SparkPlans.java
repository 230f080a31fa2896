package io.skewscope.history.spark;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.engine.remedy.JoinKind;
import io.skewscope.model.plan.Adaptive;
import io.skewscope.model.plan.RecordedShuffle;
import io.skewscope.model.plan.SplitRule;
import io.skewscope.model.plan.StageLabel;
import io.skewscope.model.plan.StagePlan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Indexes an application's query plans by the accumulators that tie plan nodes to tasks. A later plan replaces an
 * earlier one.
 */
final class SparkPlans {
    /**
     * Describes a shuffle and what the stage that reads it does with it.
     *
     * @param origin why the plan has the shuffle, which ends the text of its node
     * @param written the accumulator that the shuffle's map stage updates
     */
    private record Use(StagePlan.Read read, PlanContext above, StageLabel.Kind kind, String origin, long written) {}

    /** The uses of each accumulator. A shuffle that is read twice, as in a self-join, has one accumulator. */
    private final Map<Long, List<Use>> uses = new LinkedHashMap<>();

    private final Set<Long> joinOutputs = new HashSet<>();
    /** The map stage of each shuffle that has one yet, by the accumulator that it updates. */
    private final Map<Long, MapStage> maps = new HashMap<>();

    /** For each accumulator that a map stage updates, the one that the shuffle's readers update. */
    private final Map<Long, Long> readOfWritten = new HashMap<>();

    /** The accumulator that a shuffle's readers update, by the id of the RDD that its map stage computes. */
    private final Map<Integer, Long> readOfRdd = new HashMap<>();

    final Recordings recordings = new Recordings();

    private record MapStage(int tasks, @Nullable RecordedShuffle recorded) {
        static final MapStage UNKNOWN = new MapStage(0, null);
    }

    void add(JsonNode root) {
        Map<Long, List<Use>> found = new LinkedHashMap<>();
        walk(new PlanNode(root), PlanContext.TOP, found);
        uses.keySet().removeAll(found.keySet());
        uses.putAll(found);
        found.forEach((read, same) -> readOfWritten.put(same.get(0).written, read));
    }

    private void walk(PlanNode node, PlanContext above, Map<Long, List<Use>> found) {
        if (node.isShuffle()) {
            found.computeIfAbsent(node.metric("records read"), id -> new ArrayList<>())
                    .add(new Use(
                            ExchangeReader.read(node),
                            above,
                            kindOf(node),
                            StringUtils.substringAfterLast(node.text(), ")"),
                            node.metric("shuffle records written")));
        } else if (node.isJoin()) {
            joinOutputs.add(node.metric("number of output rows"));
        }
        List<PlanNode> children = node.children();
        for (int at = 0; at < children.size(); at++) {
            walk(children.get(at), above.below(node, at), found);
        }
    }

    /** Notes what is known of the shuffle that a stage wrote. A retry of the stage has only some of its maps. */
    void stageCompleted(JsonNode info) {
        Map<Long, JsonNode> sums = info.path("Accumulables")
                .valueStream()
                .collect(Collectors.toMap(sum -> sum.path("ID").asLong(), sum -> sum, (first, again) -> first));
        long written = sums.values().stream()
                .filter(sum -> sum.path("Name").asText().equals("shuffle bytes written"))
                .mapToLong(sum -> sum.path("Value").asLong())
                .sum();
        sums.keySet().stream().filter(readOfWritten::containsKey).forEach(id -> {
            MapStage before = maps.getOrDefault(id, MapStage.UNKNOWN);
            maps.put(
                    id,
                    new MapStage(
                            Math.max(before.tasks, info.path("Number of Tasks").asInt()),
                            before.recorded != null
                                    ? before.recorded
                                    : recordings
                                            .of(info.path("Stage ID").asInt())
                                            .map(keys -> keys.written(written))
                                            .orElse(null)));
            readOfRdd.put(
                    info.path("RDD Info").path(0).path("RDD ID").asInt(-1), requireNonNull(readOfWritten.get(id)));
        });
    }

    /** Returns the accumulators of the shuffles that these RDDs were written to. */
    Set<Long> readsOf(Set<Integer> rdds) {
        return rdds.stream()
                .flatMap(rdd -> Stream.ofNullable(readOfRdd.get(rdd)))
                .collect(Collectors.toSet());
    }

    boolean isRead(long accumulator) {
        return uses.containsKey(accumulator);
    }

    boolean isJoinOutput(long accumulator) {
        return joinOutputs.contains(accumulator);
    }

    boolean wasSplit(Set<Long> read) {
        return readers(read).anyMatch(text -> text.contains("skewed"));
    }

    private static StageLabel.Kind kindOf(PlanNode exchange) {
        return exchange.text().contains("rangepartitioning(")
                ? StageLabel.Kind.BY_RANGE
                : exchange.text().contains("SinglePartition") ? StageLabel.Kind.TO_ONE : StageLabel.Kind.BY_KEY;
    }

    /** Returns the kind of the stage that reads these shuffles, or empty if it reads none that a plan names. */
    Optional<StageLabel.Kind> kindOf(Set<Long> read) {
        return read.stream().map(id -> requireNonNull(uses.get(id)).get(0).kind).min(Comparator.naturalOrder());
    }

    boolean areReadLocally(Set<Long> read) {
        return !read.isEmpty() && readers(read).allMatch(text -> text.endsWith(" local"));
    }

    private Stream<String> readers(Set<Long> read) {
        return read.stream()
                .flatMap(id -> requireNonNull(uses.get(id)).stream())
                .map(use -> use.above.reader());
    }

    /** Returns a stage's plan, given the records that its tasks read by accumulator, or null if they read none. */
    @Nullable
    StagePlan of(Map<Long, List<Long>> taskRecords, Function<String, Optional<String>> settings) {
        List<Use> all = new ArrayList<>();
        List<StagePlan.Read> reads = new ArrayList<>();
        new TreeMap<>(taskRecords).forEach((id, records) -> {
            List<Use> same = requireNonNull(uses.get(id));
            // Another stage may read the same shuffle. This stage reads it twice only if it is both sides of a join.
            List<Use> here = taskRecords.size() == 1
                            && same.size() == 2
                            && same.get(0).above.join() != null
                            && same.get(1).above.isRight()
                    ? same
                    : same.subList(0, 1);
            for (Use use : here) {
                all.add(use);
                MapStage wrote = maps.getOrDefault(use.written, MapStage.UNKNOWN);
                reads.add(use.read.ran(
                        wrote.tasks,
                        records.stream().map(both -> both / here.size()).toList(),
                        wrote.recorded));
            }
        });
        if (all.isEmpty()) {
            return null;
        }
        String join = all.get(0).above.join();
        JoinKind kind = join == null ? null : JoinKind.named(join).orElse(null);
        if (kind != null && reads.size() == 2) {
            boolean secondLeads = (kind == JoinKind.INNER || kind == JoinKind.FULL_OUTER)
                    ? reads.get(1).records() > reads.get(0).records()
                    : (all.get(1).above.isRight() == "RightOuter".equals(join));
            Collections.rotate(reads, secondLeads ? 1 : 0);
        }
        return new StagePlan(
                reads,
                kind,
                all.get(0).above.groupsByKey(),
                SplitRule.of(
                        all.stream().map(use -> use.origin).toList(),
                        all.stream().allMatch(use -> use.above.isDirect())),
                Adaptive.of(settings).turned(all.get(0).above.adaptive()),
                settings.apply("spark.sql.session.timeZone").orElse(null));
    }
}
