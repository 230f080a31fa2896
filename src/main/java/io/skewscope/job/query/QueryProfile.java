package io.skewscope.job.query;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.base.text.Labels;
import io.skewscope.engine.remedy.JoinKind;
import io.skewscope.input.profile.SavedQuery;
import io.skewscope.model.plan.KeyHistogram;
import io.skewscope.model.plan.PlannedKeys;
import io.skewscope.model.plan.ShuffleKey;
import io.skewscope.model.plan.SplitRule;
import io.skewscope.model.plan.StageLabel;
import io.skewscope.model.plan.StagePlan;
import java.util.List;
import java.util.TreeMap;
import org.apache.commons.lang3.StringUtils;

/** Converts between one of Spark's stages and the form in which a profile holds it. */
public final class QueryProfile {
    private QueryProfile() {}

    public static PlannedKeys read(SavedQuery saved) {
        SavedQuery.Header stage = saved.stage();
        SavedQuery.Shape shape = stage.shape();
        StageLabel.Kind kind = Labels.find(StageLabel.Kind.class, shape.kind()).orElse(StageLabel.Kind.BY_KEY);
        StagePlan plan = new StagePlan(
                kind,
                kind == StageLabel.Kind.BY_KEY ? stage.partitions() : null,
                stage.sides().stream().map(QueryProfile::read).toList(),
                JoinKind.preservesRight(stage.join()) ? stage.sides().size() - 1 : 0,
                JoinKind.named(stage.join()).orElse(null),
                stage.keepsKeysTogether(),
                Labels.find(SplitRule.class, requireNonNullElse(shape.splitRule(), ""))
                        .orElse(SplitRule.UNKNOWN),
                new StagePlan.Session(StringUtils.stripToNull(stage.sparkVersion()), stage.settings()));
        List<KeyHistogram.Entry> entries = saved.keys().stream()
                .map(line -> new KeyHistogram.Entry(
                        line.key(), line.hash(), line.keys(), line.records(), line.bytes(), line.outputRows()))
                .toList();
        return new PlannedKeys(
                stage.id(),
                plan,
                new KeyHistogram(
                        stage.types(),
                        stage.partitions(),
                        entries,
                        stage.bundles(),
                        stage.compression(),
                        stage.outputIsBound(),
                        shape.sketchError()),
                shape.scannedRows(),
                null);
    }

    private static StagePlan.Read read(SavedQuery.Side side) {
        return new StagePlan.Read(
                new ShuffleKey(side.table(), side.expressions(), List.of(), false, side.keySql(), side.columns()),
                side.aggregates() == null ? null : List.of(StringUtils.split(side.aggregates(), ',')),
                side.maps(),
                side.followsShuffle(),
                List.of(),
                List.of());
    }

    static SavedQuery of(PlannedKeys stage) {
        StagePlan plan = stage.plan();
        KeyHistogram keys = stage.keys();
        return new SavedQuery(
                new SavedQuery.Header(
                        stage.id(),
                        plan.session().sparkVersion(),
                        keys.partitions(),
                        keys.types(),
                        plan.sides().stream().map(QueryProfile::of).toList(),
                        plan.join() == null ? null : name(plan.join(), plan.main()),
                        keys.outputIsBound(),
                        plan.groupsByKey(),
                        keys.buckets(),
                        keys.compression(),
                        new TreeMap<>(plan.session().settings()),
                        new SavedQuery.Shape(
                                Labels.of(plan.kind()),
                                Labels.of(plan.splitRule()),
                                stage.scannedRows(),
                                keys.error())),
                keys.entries().stream()
                        .map(key -> new SavedQuery.Line(
                                key.key(), key.hash(), key.keys(), key.records(), key.bytes(), key.outputRows()))
                        .toList());
    }

    private static SavedQuery.Side of(StagePlan.Read read) {
        ShuffleKey key = read.key();
        return new SavedQuery.Side(
                key.table(),
                key.expressions(),
                key.sql(),
                key.tableColumns(),
                read.maps(),
                read.aggregates() == null ? null : String.join(",", read.aggregates()),
                read.followsShuffle());
    }

    private static String name(JoinKind join, int mainSide) {
        return switch (join) {
            case INNER -> "Inner";
            case LEFT_OUTER -> mainSide == 0 ? "LeftOuter" : "RightOuter";
            case FULL_OUTER -> "FullOuter";
            case SEMI -> "LeftSemi";
            case ANTI -> "LeftAnti";
            case EXISTENCE -> "ExistenceJoin";
        };
    }
}
