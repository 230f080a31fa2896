package io.skewscope.command.fix;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.advice.diagnose.Prediction;
import io.skewscope.advice.diagnose.Verdict;
import io.skewscope.advice.remedy.Choice;
import io.skewscope.advice.remedy.Growth;
import io.skewscope.advice.remedy.Proof;
import io.skewscope.advice.remedy.Ranking;
import io.skewscope.advice.remedy.Reliance;
import io.skewscope.advice.remedy.RemedyContext;
import io.skewscope.advice.remedy.RemedyKind;
import io.skewscope.advice.remedy.Safety;
import io.skewscope.advice.remedy.SimulatedRemedy;
import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.error.Warning;
import io.skewscope.base.text.Labels;
import io.skewscope.base.text.LineDiff;
import io.skewscope.command.OpenJob;
import io.skewscope.command.result.FixResult;
import io.skewscope.command.result.NextStep;
import io.skewscope.command.result.Predicted;
import io.skewscope.command.result.RemedyOption;
import io.skewscope.engine.remedy.CodeFile;
import io.skewscope.engine.remedy.RemedyCode;
import io.skewscope.job.CountedStage;
import io.skewscope.job.ProofRequest;
import io.skewscope.job.Stage;
import io.skewscope.model.ReducePhase;
import io.skewscope.model.load.Spread;
import io.skewscope.model.time.CostModel;
import io.skewscope.model.time.TimeBasis;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Simulates the remedies of one stage, chooses among them, and proves the choice. */
final class StageFix {
    /** So many remedies are run before the search for one that holds is given up. */
    private static final int MOST_PROOFS = 3;

    private final Fix.Request request;
    private final OpenJob open;
    private final OpenJob.Forecast forecast;
    private final CountedStage stage;
    private final Prediction prediction;
    private final Reliance reliance;
    private final List<SimulatedRemedy> remedies;
    private final Ranking ranking;
    private final List<Proof> proofs = new ArrayList<>();

    /** {@code allowed} rules out the kinds that would undo a remedy of another stage. */
    StageFix(OpenJob open, Fix.Request request, Predicate<RemedyKind> allowed) {
        this.request = request;
        this.open = open;
        int reducers = open.stage().reducers(request.reducers());
        requireSense(request, open.stage(), reducers);
        forecast = open.predict(reducers, request.top());
        prediction = forecast.prediction();
        stage = prediction.stage();
        reliance = Reliance.of(stage, prediction.reducerInput().workload(), reducers);
        remedies = prediction.reducerInput().isEmpty()
                ? List.of()
                : new RemedyContext(
                                prediction,
                                forecast.pricing().cost(),
                                forecast.pricing().sizes(),
                                request.broadcastLimitBytes(),
                                open.secondsElsewhere(forecast.pricing()))
                        .remedies().stream()
                                .filter(remedy -> allowed.test(remedy.kind()))
                                .toList();
        ranking = ranking();
    }

    /** Skew is ranked by load where times are assumed, or where the input is so small that they are mostly overhead. */
    private Ranking ranking() {
        CostModel cost = forecast.pricing().cost();
        // A user who scales a sample has said how large the job is.
        boolean hasRealSize = stage.workload().shuffle().isSample();
        Ranking byTime = new Ranking(Ranking.By.TIME, prediction.simulation(), cost, hasRealSize);
        Choice quickest = Choice.best(remedies, stage, reliance, prediction.simulation(), byTime);
        boolean paysNow = Stream.of(quickest.chosen(), quickest.waiting())
                .filter(Objects::nonNull)
                .anyMatch(remedy -> hasRealSize
                        || Choice.SMALL_GAIN * remedy.makespanSeconds()
                                <= prediction.simulation().timing().makespanSeconds());
        return isSkewed() && (cost.basis() == TimeBasis.ASSUMED || !paysNow)
                ? new Ranking(Ranking.By.LOAD, prediction.simulation(), cost, hasRealSize)
                : byTime;
    }

    FixResult result() {
        List<Warning> warnings = new ArrayList<>(FixWarnings.of(forecast, remedies));
        Choice first = request.remedy() == null ? best(remedies) : named(request.remedy(), warnings);
        first.unwritable()
                .forEach((kind, why) -> warnings.add(
                        Warning.of("%s would gain more, but can't be written safely here: %s.", Labels.of(kind), why)));
        if (request.proving() == Fix.Proving.YES && first.chosen() == null) {
            warnings.add(Warning.of(
                    "Nothing was run, since no remedy is recommended. To prove one all the same, name it with %s.",
                    Setting.REMEDY));
        }
        Choice choice = request.proving() == Fix.Proving.NO || !open.stage().canBeRun() ? first : proved(first);
        SimulatedRemedy chosen = choice.chosen();
        Predicted before = forecast.result(null, List.of());
        Growth growth = new Growth(prediction.simulation(), forecast.pricing().cost());
        ReducePhase left = chosen == null ? prediction.phase() : chosen.after();
        return new FixResult(
                before,
                stage.operation(),
                ranking.by,
                ranking.loadBefore(),
                ranking.bestFirst(remedies).stream()
                        .map(remedy -> option(
                                remedy,
                                isSkewed()
                                        ? growth.paysFromRecords(
                                                remedy, before.assumptions().totalRecords())
                                        : null,
                                chosen != null && chosen.kind() == remedy.kind()))
                        .sorted(Comparator.comparing((RemedyOption option) ->
                                        !option.safety().isLegal())
                                .thenComparingDouble(RemedyOption::makespanSeconds))
                        .toList(),
                choice.waiting() == null ? null : choice.waiting().kind(),
                List.copyOf(proofs),
                List.of(),
                List.of(),
                chosen == null && before.gatedImbalance().isEmpty()
                        ? OptionalDouble.empty()
                        : open.imbalanceIf(requireNonNullElse(left.imbalance(), 1.0)),
                next(choice),
                warnings);
    }

    /** Judges a remedy, and writes its code if that will be used. */
    private RemedyOption option(SimulatedRemedy remedy, @Nullable Long paysFromRecords, boolean isChosen) {
        Safety safety = safety(remedy);
        RemedyCode writer = stage.spec().remedyCode();
        boolean isProved = safety.level() == Safety.Level.PROVED;
        boolean writable = writer.obstacleTo(remedy.remedy(), stage.operation()).isEmpty();
        boolean isUsed = isChosen
                && (request.uses().contains(Fix.Use.EMIT)
                        || request.uses().contains(Fix.Use.SHOW_CODE)
                        || writer.original().isPresent());
        RemedyCode.Target target = stage.target(remedy.reducers());
        List<CodeFile> code = isUsed
                ? writer.files(remedy.remedy(), isProved ? target.mergedByItsReducer(remedy.remedy()) : target)
                : List.of();
        List<String> diff = writer.original()
                .flatMap(own -> code.stream().findFirst().map(CodeFile::text).map(changed -> LineDiff.of(own, changed)))
                .orElse(null);
        return new RemedyOption(
                remedy,
                isChosen,
                safety,
                safety.harm() == null ? null : safety.harm().reason(remedy.kind(), stage),
                ranking.load(remedy),
                ranking.helps(remedy),
                paysFromRecords,
                writable,
                code,
                diff);
    }

    private Safety safety(SimulatedRemedy remedy) {
        return remedy.safety(
                reliance,
                proofs.stream()
                        .filter(proof -> proof.remedy().kind() == remedy.kind())
                        .map(Proof::outcome)
                        .findFirst()
                        .orElse(null));
    }

    private boolean isSkewed() {
        return requireNonNullElse(prediction.phase().imbalance(), 1.0) >= Spread.SKEWED_FROM
                && forecast.diagnosis().verdict() == Verdict.SKEWED;
    }

    private Choice best(List<SimulatedRemedy> among) {
        return Choice.best(among, stage, reliance, prediction.simulation(), ranking);
    }

    private Choice named(RemedyKind wanted, List<Warning> warnings) {
        Optional<SimulatedRemedy> found =
                remedies.stream().filter(remedy -> remedy.kind() == wanted).findFirst();
        if (found.isEmpty() && prediction.reducerInput().filteredRecords() > 0) {
            // A remedy has nothing to do if the engine filters out its keys, and that is not an error by the user.
            warnings.add(Warning.of(
                    "That %s has nothing to work on: the engine filters this join's null keys out by itself.",
                    Setting.REMEDY));
            return Choice.NONE;
        }
        Safety.Harm harm = found.map(remedy -> safety(remedy).harm()).orElse(null);
        if (harm != null && request.proving() != Fix.Proving.YES) {
            throw new UserException(
                    "The remedy %s would change the result: %s. Leave out %s for the best safe one.",
                    Labels.of(wanted), harm.reason(wanted, stage), Setting.REMEDY);
        }
        return Choice.named(wanted, remedies, stage);
    }

    /** Runs the chosen remedy, and after a failure the next best. Once one has been run, only a proved one is chosen. */
    private Choice proved(Choice first) {
        List<SimulatedRemedy> left = new ArrayList<>(remedies);
        Choice choice = first;
        for (SimulatedRemedy remedy = first.chosen(); remedy != null; remedy = choice.chosen()) {
            ProofRequest asked = Proof.request(remedy, stage, reliance);
            if (open.stage().canRun(asked)) {
                Proof proof = Proof.of(
                        remedy,
                        open.stage().compare(asked),
                        prediction.simulation(),
                        forecast.pricing().cost(),
                        reliance);
                proofs.add(proof);
                if (proof.passed()) {
                    return choice;
                }
            } else if (request.proving() == Fix.Proving.WHERE_POSSIBLE && proofs.isEmpty()) {
                return choice;
            }
            RemedyKind tried = remedy.kind();
            left.removeIf(other -> other.kind() == tried);
            choice = request.remedy() != null || isHopeless() ? Choice.NONE : best(left);
        }
        SimulatedRemedy wanted = first.chosen();
        if (wanted != null && proofs.isEmpty()) {
            throw new UserException(
                    "The remedy %s needs code of your own, in a mapper or a merging reducer, so it can't be run for you. Pick another with %s, or leave out %s.",
                    Labels.of(wanted.kind()), Setting.REMEDY, Setting.PROVE);
        }
        return choice;
    }

    /** An output that varies or is empty says as little of the next remedy. */
    private boolean isHopeless() {
        return proofs.size() == MOST_PROOFS
                || proofs.stream().anyMatch(proof -> proof.runs().sameOutput() == null);
    }

    private @Nullable NextStep next(Choice choice) {
        if (choice.chosen() == null) {
            boolean isInSpark = stage.input().facts().origin().stagePlan().isPresent();
            return isInSpark && choice.waiting() == null && isSkewed()
                    ? new NextStep.Advice(NoFixInSpark.advice(prediction, choice, proofs))
                    : new NoFix(forecast, reliance, remedies, proofs).next(choice.waiting());
        }
        if (!request.uses().contains(Fix.Use.EMIT)) {
            return NextStep.Rerun.as("fix", Setting.EMIT.to("skewscope-fix"));
        }
        boolean leavesSkew = isSkewed()
                && request.remedy() == null
                && requireNonNullElse(choice.chosen().after().imbalance(), 1.0) >= Spread.SKEWED_FROM;
        return leavesSkew && choice.waiting() == null
                ? new NoFix(forecast, reliance, remedies, List.of()).next(null)
                : null;
    }

    private static void requireSense(Fix.Request request, Stage stage, int reducers) {
        if (reducers == 0) {
            throw new UserException(
                    "With 0 reducers the job is map-only, and has no skew to fix. Pass %s 1 or more.",
                    Setting.REDUCERS);
        }
        if (request.proving() == Fix.Proving.YES && !stage.canBeRun()) {
            throw new UserException(
                    "%s runs the job, so it needs its %s or its %s. Pass one, or leave it out.",
                    Setting.PROVE, Setting.JAR, Setting.SQL);
        }
    }
}
