package io.skewscope.report.data;

import static java.util.Objects.requireNonNull;

import io.skewscope.advice.remedy.Proof;
import io.skewscope.advice.remedy.SimulatedRemedy;
import io.skewscope.advice.tune.Candidate;
import io.skewscope.advice.tune.CountAdvice;
import io.skewscope.base.text.Secrets;
import io.skewscope.command.result.AnalyzeResult;
import io.skewscope.command.result.CheckResult;
import io.skewscope.command.result.ColumnsResult;
import io.skewscope.command.result.FixResult;
import io.skewscope.command.result.LocateResult;
import io.skewscope.command.result.ProfileResult;
import io.skewscope.command.result.RemedyOption;
import io.skewscope.command.result.Result;
import io.skewscope.command.result.SurveyResult;
import io.skewscope.command.result.TuneResult;
import io.skewscope.job.InputFacts;
import io.skewscope.job.proof.Comparison;
import io.skewscope.job.proof.RealTasks;
import io.skewscope.key.KeyType;
import io.skewscope.key.Totals;
import io.skewscope.model.ReducePhase;
import io.skewscope.model.load.LazyLists;
import io.skewscope.model.time.CostModel;
import io.skewscope.report.findings.CheckWords;
import io.skewscope.report.findings.CountWords;
import io.skewscope.report.findings.HashStepsWords;
import io.skewscope.report.findings.ProofWords;
import io.skewscope.report.findings.RemedyWords;
import io.skewscope.report.findings.SurveyWords;
import io.skewscope.report.words.Headline;
import io.skewscope.report.words.Syntax;
import io.skewscope.report.words.View;
import java.io.IOException;
import java.io.Writer;
import java.util.Optional;
import java.util.function.Consumer;

/** Writes any result as JSON. The field names are a public contract: later releases may add fields but change none. */
public final class JsonReport implements Result.Visitor<Json> {
    private static final int SCHEMA_VERSION = 1;

    private final Json json;
    private final View view;
    private final Syntax syntax;
    private final AnalysisJson shared;

    private JsonReport(Json json, View view) {
        this.view = view;
        this.json = json;
        syntax = view.syntax();
        shared = new AnalysisJson(json, syntax);
    }

    public static void write(Result result, View view, Writer out) throws IOException {
        Json.document(
                out,
                json -> result.accept(new JsonReport(json.put("schemaVersion", SCHEMA_VERSION), view))
                        .put("warnings", view.syntax().warnings(result)));
    }

    @Override
    public Json visit(AnalyzeResult analysis) {
        shared.write(analysis);
        return shared.next(analysis.next());
    }

    @Override
    public Json visit(TuneResult tuning) {
        CountAdvice advice = tuning.advice();
        CostModel cost = tuning.pricing().cost();
        int count = tuning.recommended().reducers();
        json.put("recommendedReducers", count)
                .put("setting", tuning.engine().countInCode(count))
                .put("flag", tuning.engine().countAsFlag(count))
                .put("why", CountWords.why(tuning))
                .put(
                        "floorSeconds",
                        advice.floor() == null ? null : advice.floor().seconds())
                .put("makespanRangeSeconds", AnalysisJson.range(tuning.range()))
                .put("slots", cost.slots())
                .put("maxReducers", advice.maxReducers())
                .put("loadUnit", cost.judgedUnit())
                .put("timeBasis", cost.basis())
                .objects("candidates", advice.outcome().candidates(), candidate -> candidate(candidate, json))
                .objects(
                        "rulesOfThumb",
                        advice.rules(),
                        rule -> candidate(rule.candidate(), json.put("rule", CountWords.name(rule, tuning.engine()))))
                .put("notes", CountWords.remarks(tuning));
        shared.jobName(tuning.assumptions());
        shared.stage(tuning.assumptions());
        shared.input(tuning.assumptions());
        shared.assumptions(tuning.assumptions(), tuning.pricing());
        return shared.next(tuning.next());
    }

    private static void candidate(Candidate candidate, Json json) {
        json.put("reducers", candidate.reducers())
                .put("makespanSeconds", candidate.makespanSeconds())
                .put("utilisation", candidate.utilisation())
                .put("imbalance", candidate.imbalance());
    }

    @Override
    public Json visit(FixResult fixing) {

        json.put("operation", fixing.operation().label())
                .put(
                        "recommendedRemedy",
                        fixing.chosen().map(RemedyOption::kind).orElse(null))
                .put("summary", Headline.of(fixing).sentence())
                .put("timeBasis", fixing.before().phase().basis())
                .put("diff", fixing.diff().stream().map(Secrets::hidden).toList())
                .object("proof", fixing.proof().orElse(null), proof -> proof(proof, fixing))
                .objects("refuted", fixing.refuted(), proof -> proof(proof, fixing))
                .object("before", fixing.before(), shared::write)
                .objects("remedies", fixing.options(), option -> remedy(option, fixing));
        shared.assumptions(fixing.before().assumptions(), fixing.before().pricing());
        return shared.next(fixing.next());
    }

    @Override
    public Json visit(CheckResult checking) {
        Optional<InputFacts> input = Optional.ofNullable(checking.input());
        return json.put("partitioner", checking.partitioner())
                .put("reducers", checking.reducers())
                .put(
                        "totalRecords",
                        input.map(facts -> facts.summary().totals().records()).orElse(null))
                .put("distinctKeys", input.map(InputFacts::distinctKeys).orElse(null))
                .put(
                        "skippedRows",
                        input.map(facts -> facts.summary().totals().skippedRows())
                                .orElse(null))
                .objects(
                        "violations",
                        checking.violations(),
                        violation -> json.put("kind", violation.kind())
                                .put("reducers", violation.reducers())
                                .key(violation.key())
                                .put("message", CheckWords.of(violation, syntax).message()))
                .put("checked", checking.checked().stream().map(CheckWords::of).toList());
    }

    @Override
    public Json visit(LocateResult locations) {
        return json.put("reducers", locations.reducers())
                .put("partitioner", locations.spec().name())
                .put("keyType", KeyType.labels(locations.spec().format().types()))
                .objects(
                        "keys",
                        locations.keys(),
                        location -> json.key(location.key())
                                .put("hash", location.hash())
                                .put("partition", location.partition())
                                .put("working", HashStepsWords.of(location, locations))
                                .object(
                                        "textbook",
                                        location.textbook(),
                                        textbook -> json.put("hash", textbook.hash())
                                                .put("partition", textbook.partition())));
    }

    @Override
    public Json visit(ProfileResult profiling) {
        Totals totals = profiling.header().totals();
        return json.put("path", profiling.path())
                .put("totalRecords", totals.records())
                .put("distinctKeys", profiling.header().distinctKeys())
                .put("skippedRows", totals.skippedRows())
                .put("emptyRows", totals.emptyRows())
                .put("jobId", profiling.jobId());
    }

    @Override
    public Json visit(SurveyResult survey) {
        SurveyWords words = new SurveyWords(survey, syntax);
        return json.put("totalRuns", survey.runs().size())
                .objects(
                        "runs",
                        view.first(survey.runs()),
                        run -> json.put("source", run.source())
                                .put("engine", run.engine())
                                .put("jobId", run.identity().id())
                                .put("jobName", run.identity().name())
                                .put("stageName", run.stageName())
                                .put("verdict", run.verdict())
                                .put("imbalance", run.imbalance())
                                .put("cause", run.cause())
                                .put("key", run.key() == null ? null : run.key().text())
                                .put("makespanSeconds", run.makespanSeconds())
                                .put("lostSeconds", run.lostSeconds())
                                .put("next", words.next(run).text()))
                .objects(
                        "recurring",
                        survey.recurring(),
                        job -> json.put("jobName", job.jobName())
                                .put("runs", job.runs())
                                .put("lostSeconds", job.lostSeconds()))
                .objects(
                        "unread",
                        survey.unread(),
                        unread -> json.put("source", unread.source()).put("message", words.why(unread)));
    }

    @Override
    public Json visit(ColumnsResult result) {
        Totals totals = result.summary().totals();
        json.put("reducers", result.reducers())
                .put("reducersAssumed", result.reducersAssumed())
                .put("totalRecords", totals.records())
                .put("skippedRows", totals.skippedRows())
                .put("emptyRows", totals.emptyRows())
                .put("titleRows", result.summary().titleRows())
                .put("guesses", shared.guesses(result.summary()))
                .objects(
                        "columns",
                        view.first(result.columns()),
                        column -> json.put("column", column.name())
                                .put("distinctKeys", column.distinctKeys())
                                .put("imbalance", column.imbalance())
                                .put("hotKey", column.hotKey().text())
                                .put("hotShare", column.hotShare())
                                .put("nullShare", column.nullShare())
                                .put("exact", true));
        return shared.next(result.next());
    }

    private void remedy(RemedyOption option, FixResult fixing) {
        RemedyWords words = new RemedyWords(fixing, syntax::flag);
        SimulatedRemedy remedy = option.simulated();
        ReducePhase after = remedy.after();
        json.put("kind", remedy.kind())
                .put("reducers", remedy.reducers())
                .put("makespanSeconds", remedy.makespanSeconds())
                .put("imbalance", after.imbalance())
                .put("heapBytes", after.heapBytes())
                .put(
                        "fitsHeap",
                        fixing.before().phase().heapBytes() == null
                                ? null
                                : fixing.before().pricing().fits(after))
                .put(
                        "paysFromRecords",
                        option.payoff() == null ? null : option.payoff().fromRecords())
                .put("writable", option.isWritable())
                .put("legal", option.safety().isLegal())
                .put("safety", option.safety().level())
                .put("whyUnsafe", words.harm(option))
                .put("keepsKeysTogether", remedy.keepsKeysTogether())
                .put("requires", words.requires(option))
                .put("secondStageSeconds", remedy.price().secondStageSeconds())
                .put("mapSideSeconds", remedy.price().mapSideSeconds())
                .put("makespanRangeSeconds", AnalysisJson.range(fixing.range(option)))
                .put("lowerBound", remedy.price().lowerBound())
                .put("summary", words.summary(option))
                .put(
                        "partitionRecords",
                        LazyLists.list(
                                remedy.reducers(),
                                at -> requireNonNull(
                                        after.tasks().get(at).counters().records())));
    }

    private void proof(Proof proof, FixResult fixing) {
        Comparison runs = proof.runs();
        Consumer<RealTasks> run =
                ran -> json.put("partitionRecords", ran.records()).put("slowestTaskSeconds", ran.slowestSeconds());
        json.put("remedy", proof.remedy().kind())
                .put("outcome", proof.outcome())
                .put("sameOutput", runs.sameOutput())
                .put("outputRecords", runs.outputRecords())
                .put("firstDifference", runs.firstDifference() == null ? null : syntax.text(runs.firstDifference()))
                .put("mapsRun", runs.mapsRun())
                .put("message", ProofWords.of(proof, fixing, syntax))
                .object("before", runs.before(), run)
                .object("after", runs.after(), run);
    }
}
