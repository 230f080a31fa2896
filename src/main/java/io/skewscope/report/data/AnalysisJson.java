package io.skewscope.report.data;

import io.skewscope.advice.diagnose.Remark;
import io.skewscope.command.result.AnalyzeResult;
import io.skewscope.command.result.Assumptions;
import io.skewscope.command.result.Measured;
import io.skewscope.command.result.NextStep;
import io.skewscope.command.result.Predicted;
import io.skewscope.command.result.Pricing;
import io.skewscope.engine.ShuffleSpec;
import io.skewscope.history.run.JobRun;
import io.skewscope.input.profile.MapRun;
import io.skewscope.input.row.ReadSummary;
import io.skewscope.job.InputFacts;
import io.skewscope.job.Origin;
import io.skewscope.key.KeyLabel;
import io.skewscope.model.ReducePhase;
import io.skewscope.model.Task;
import io.skewscope.model.load.GroupCost;
import io.skewscope.model.load.HeapUse;
import io.skewscope.model.load.LoadUnit;
import io.skewscope.model.load.Shuffle;
import io.skewscope.model.load.TaskMetrics;
import io.skewscope.model.plan.ReportedStage;
import io.skewscope.model.plan.StagePlan;
import io.skewscope.model.plan.StageSummary;
import io.skewscope.model.plan.TaskRanges;
import io.skewscope.model.time.Attempt;
import io.skewscope.model.time.CostModel;
import io.skewscope.model.time.TimeRange;
import io.skewscope.model.time.Timing;
import io.skewscope.report.findings.CauseWords;
import io.skewscope.report.findings.RemarkWords;
import io.skewscope.report.findings.Step;
import io.skewscope.report.words.Provenance;
import io.skewscope.report.words.Syntax;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes the JSON that {@code analyze} and {@code counters} share. A field that the source can't supply is null. */
final class AnalysisJson {
    private final Json json;
    private final Syntax syntax;

    AnalysisJson(Json json, Syntax syntax) {
        this.json = json;
        this.syntax = syntax;
    }

    void write(AnalyzeResult analysis) {
        ReducePhase phase = analysis.phase();
        Optional<Timing> timing = Optional.ofNullable(phase.timing());
        json.put("verdict", analysis.diagnosis().verdict())
                .put("reducers", phase.count())
                .put("slots", timing.map(Timing::slots).orElse(null))
                .put("totalRecords", analysis.totalRecords())
                .put("distinctKeys", analysis.distinctKeys())
                .put("totalBytes", analysis.totalBytes())
                .put("loadUnit", phase.unit())
                .put("imbalance", analysis.imbalance())
                .put("timeBasis", phase.basis())
                .put("makespanSeconds", timing.map(Timing::makespanSeconds).orElse(null))
                .put(
                        "balancedMakespanSeconds",
                        timing.map(Timing::balancedSeconds).orElse(null))
                .put("makespanRangeSeconds", range(analysis instanceof Predicted predicted ? predicted.range() : null))
                .put("slowdown", timing.map(Timing::slowdown).orElse(null))
                .put("utilisation", timing.map(Timing::utilisation).orElse(null));
        if (analysis instanceof Measured measured) {
            json.put("wastedSeconds", timing.map(Timing::wastedSeconds).orElse(null));
            run(measured);
        }
        json.objects("partitions", phase.tasks(), reducer -> partition(analysis, reducer))
                .objects(
                        "hotKeys",
                        analysis.keys().heaviest(),
                        key -> json.key(key.label())
                                .put("records", key.records())
                                .put("bytes", key.bytes())
                                .put("partition", key.partition())
                                .put("recordsBeforeCombining", key.recordsBeforeCombining())
                                .put("outputRows", key.outputRows()))
                .objects(
                        "causes",
                        analysis.diagnosis().causes(),
                        cause -> json.put("kind", cause.kind())
                                .put("partition", cause.partition())
                                .put(
                                        "message",
                                        new CauseWords(analysis).of(cause).message()))
                .put("notes", RemarkWords.of(analysis, syntax))
                .put(
                        "adaptiveSplit",
                        analysis.diagnosis()
                                .remark(Remark.Adaptive.class)
                                .map(Remark.Adaptive::splits)
                                .orElse(null));
        if (analysis instanceof Measured measured) {
            basis(analysis, measured.replay() == null ? null : measured.replay().assumptions(), null);
            return;
        }
        Predicted predicted = analysis instanceof Predicted known ? known : null;
        Assumptions assumptions = predicted == null ? null : predicted.assumptions();
        jobName(assumptions);
        shuffleKeys(
                assumptions == null
                        ? null
                        : assumptions.input().origin().stagePlan().orElse(null));
        basis(analysis, assumptions, predicted == null ? null : predicted.pricing());
    }

    private void basis(AnalyzeResult analysis, @Nullable Assumptions assumptions, @Nullable Pricing pricing) {
        stages(analysis);
        input(assumptions);
        assumptions(assumptions, pricing);
    }

    private void run(Measured measured) {
        JobRun.Identity identity = measured.run().identity();

        json.put("jobId", identity.id())
                .put("jobName", identity.name())
                .put("jobStatus", identity.status())
                .put("dumpForm", identity.form())
                .put("engine", measured.run().engineLabel())
                .object(
                        "maps",
                        measured.run().maps(),
                        maps -> json.put("count", maps.count())
                                .put("even", maps.even())
                                .put("timeImbalance", maps.timeImbalance())
                                .put("recordImbalance", maps.recordImbalance()))
                .object(
                        "prediction",
                        measured.replay() == null ? null : measured.replay().matchingTasks(),
                        matching -> json.put("matchingPartitions", matching));
        shuffleKeys(measured.run().reading().plan());
    }

    private void shuffleKeys(@Nullable StagePlan plan) {
        json.objects(
                "shuffleKeys",
                plan == null ? null : plan.reads(),
                read -> json.put("table", read.key().table())
                        .put("expressions", read.key().expressions()));
    }

    private void stages(AnalyzeResult analysis) {
        ReportedStage place = analysis.stage();
        Optional<StageSummary> reported = Optional.ofNullable(place).map(ReportedStage::summary);
        json.put("stageId", reported.map(StageSummary::id).orElse(null))
                .put("stageName", reported.map(StageSummary::name).orElse(null));
        json.objects(
                "stages",
                analysis.stages(),
                stage -> json.put("stageId", stage.id())
                        .put("name", stage.name())
                        .put("tasks", stage.tasks())
                        .put("imbalance", stage.imbalance())
                        .put("lostSeconds", analysis.lostSeconds(stage))
                        .put("kind", stage.label().kind())
                        .put("standing", place == null ? null : place.ranking().standing(stage)));
    }

    /** Writes which of a query's stages is reported. */
    void stage(@Nullable Assumptions assumptions) {
        if (assumptions != null && assumptions.input().origin() instanceof Origin.Query query) {
            json.put("stageId", query.stage().id())
                    .put("stageName", query.stage().name());
            shuffleKeys(query.plan());
        }
    }

    private void partition(AnalyzeResult analysis, Task reducer) {
        TaskMetrics counters = reducer.counters();
        json.put("partition", reducer.partition())
                .put("records", counters.records())
                .put("keys", counters.keys())
                .put("bytes", counters.bytes())
                .put("outputRows", counters.outputRows())
                .put("heapBytes", counters.heapBytes())
                .put("seconds", reducer.seconds());
        if (analysis instanceof Measured measured) {
            TaskRanges ranges =
                    measured.replay() == null ? null : measured.replay().ranges();
            Optional<Attempt> run = Optional.ofNullable(reducer.run());
            json.put("startSeconds", run.map(Attempt::start).orElse(null))
                    .put("finishSeconds", run.map(Attempt::finish).orElse(null))
                    .put("spilledRecords", counters.spilledRecords())
                    .put("host", run.map(Attempt::host).orElse(null))
                    .put("hashPartitions", ranges == null ? null : ranges.partitionsOf(reducer.partition()));
        }
        List<KeyLabel> points = analysis.keys().splitPoints();
        int at = reducer.partition();
        if (!points.isEmpty()) {
            json.object(
                    "keyRange",
                    points,
                    any -> json.put("from", at == 0 ? null : points.get(at - 1).text())
                            .put(
                                    "below",
                                    at == points.size() ? null : points.get(at).text()));
        }
    }

    List<String> guesses(ReadSummary summary) {
        return summary.guessed().stream().map(syntax::text).toList();
    }

    void input(@Nullable Assumptions assumptions) {
        Optional<InputFacts> input = Optional.ofNullable(assumptions).map(Assumptions::input);
        json.put(
                        "skippedRows",
                        input.map(facts -> facts.summary().totals().skippedRows())
                                .orElse(null))
                .put(
                        "emptyRows",
                        input.map(facts -> facts.summary().totals().emptyRows()).orElse(null))
                .put(
                        "titleRows",
                        input.map(facts -> facts.summary().titleRows()).orElse(null))
                .put("guesses", input.map(facts -> guesses(facts.summary())).orElse(null))
                .put("mergedSpellings", input.map(InputFacts::mergedSpellings).orElse(null))
                .put(
                        "mapInputRecords",
                        mapRun(assumptions)
                                .map(run -> Math.round(run.scale() * (double) run.inputRecords()))
                                .orElse(null))
                .put(
                        "mapOutputRecords",
                        mapRun(assumptions)
                                .map(run -> Math.round(run.scale() * (double) run.outputRecords()))
                                .orElse(null));
    }

    void jobName(@Nullable Assumptions assumptions) {
        json.put("jobName", mapRun(assumptions).map(MapRun::jobName).orElse(null));
    }

    private static Optional<MapRun> mapRun(@Nullable Assumptions assumptions) {
        return Optional.ofNullable(assumptions).flatMap(Assumptions::mapRun);
    }

    void assumptions(@Nullable Assumptions assumptions, @Nullable Pricing pricing) {
        Optional<ShuffleSpec> spec = Optional.ofNullable(assumptions).map(Assumptions::spec);
        Optional<Shuffle> shuffle = Optional.ofNullable(assumptions).map(Assumptions::shuffle);
        Optional<CostModel> cost = Optional.ofNullable(pricing).map(Pricing::cost);
        Optional<GroupCost> timed = Optional.ofNullable(pricing).flatMap(Pricing::timed);
        Function<LoadUnit, Optional<Double>> rate = unit -> cost.filter(known -> known.unit() == unit)
                .map(known -> known.rate().perSecond());
        json.object(
                "assumptions",
                spec,
                any -> json.put("partitioner", spec.map(ShuffleSpec::name).orElse(null))
                        .put(
                                "keyType",
                                spec.map(known -> known.format().typeLabel()).orElse(null))
                        .put("reducersAssumed", assumptions != null && assumptions.reducersAssumed())
                        .put("recordsPerSecond", rate.apply(LoadUnit.RECORDS).orElse(null))
                        .put("bytesPerSecond", rate.apply(LoadUnit.BYTES).orElse(null))
                        .put("costExponent", timed.map(GroupCost::exponent).orElse(null))
                        .put(
                                "heapBytesPerRecord",
                                timed.map(GroupCost::heap)
                                        .map(HeapUse::bytesPerRecord)
                                        .orElse(null))
                        .put(
                                "heapLimitBytes",
                                timed.map(GroupCost::heap)
                                        .map(HeapUse::limitBytes)
                                        .orElse(null))
                        .put(
                                "taskOverheadSeconds",
                                cost.map(CostModel::overheadSeconds).orElse(null))
                        .put("maps", shuffle.map(Shuffle::maps).orElse(null))
                        .put("mapsRun", mapRun(assumptions).map(MapRun::mapsRun).orElse(null))
                        .put("scale", shuffle.map(Shuffle::scale).orElse(null))
                        .put("combiner", shuffle.map(Shuffle::combiner).orElse(null))
                        .put(
                                "compressionRatio",
                                shuffle.map(Shuffle::compressionRatio).orElse(null))
                        .put(
                                "bytesBasis",
                                assumptions == null || !assumptions.shuffle().bytesKnown()
                                        ? null
                                        : assumptions.bytesAreEstimated() ? "estimate" : "exact")
                        .object(
                                "calibration",
                                pricing == null ? null : pricing.calibration(),
                                fit -> json.put("reducers", fit.reducers())
                                        .put("runs", fit.runs())
                                        .put("rSquared", fit.fit())
                                        .put("slots", fit.slots())
                                        .put("overheadSeconds", fit.overheadSeconds())
                                        .put("overheadIsLowerBound", fit.overheadIsLowerBound())
                                        .put(
                                                "message",
                                                pricing == null ? null : new Provenance(syntax).of(fit, pricing))));
    }

    Json next(@Nullable NextStep next) {
        return json.put("next", Step.of(next, syntax).map(Step::text).orElse(null));
    }

    static @Nullable List<Double> range(@Nullable TimeRange range) {
        return range == null ? null : List.of(range.lowSeconds(), range.highSeconds());
    }
}
