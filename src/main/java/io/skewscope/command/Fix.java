package io.skewscope.command;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.skewscope.advice.diagnose.Diagnosis;
import io.skewscope.advice.diagnose.Prediction;
import io.skewscope.advice.diagnose.Verdict;
import io.skewscope.advice.remedy.Choice;
import io.skewscope.advice.remedy.Growth;
import io.skewscope.advice.remedy.RemedyContext;
import io.skewscope.advice.remedy.RemedyKind;
import io.skewscope.advice.remedy.SimulatedRemedy;
import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.error.Warning;
import io.skewscope.base.text.Labels;
import io.skewscope.command.result.AnalyzeResult;
import io.skewscope.command.result.Caveat;
import io.skewscope.command.result.FixResult;
import io.skewscope.command.result.NextStep;
import io.skewscope.command.result.Pricing;
import io.skewscope.engine.remedy.Operation;
import io.skewscope.job.CountedStage;
import io.skewscope.job.Job;
import io.skewscope.job.JobSource;
import io.skewscope.job.Proof;
import io.skewscope.job.Stage;
import io.skewscope.job.Workspace;
import io.skewscope.model.load.Spread;
import io.skewscope.model.plan.ReportedStage;
import io.skewscope.model.time.Rate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The {@code fix} command, which simulates remedies to find which ones help, and by how much. */
public final class Fix {
    /** What is done with the chosen remedy, besides reporting it. */
    public enum Use {
        EMIT,
        PROVE
    }

    /**
     * The parameters of {@code fix}.
     *
     * @param remedy the remedy that the user wants, or null for the best
     */
    public record Request(
            JobSource source,
            @Nullable Integer reducers,
            TimeRequest time,
            @Nullable RemedyKind remedy,
            Set<Use> uses,
            int top,
            double broadcastLimitBytes) {}

    private Fix() {}

    public static FixResult run(Request request, Workspace workspace) {
        return workspace.watchdog().supervise(() -> {
            try (Job job = request.time.timing(request.source).forRemedies().open(request.reducers, workspace)) {
                return fix(job, request, workspace);
            }
        });
    }

    private static FixResult fix(Job job, Request request, Workspace workspace) {
        Stage worst = job.worstKeyedStage();
        int reducers = worst.reducers(request.reducers);
        requireSense(request, worst, reducers);
        Pricer pricer = new Pricer(
                request.time,
                new Pricer.Defaults(Rate.DEFAULT_RECORDS, Pricer.ADVICE_OVERHEAD_SECONDS, reducers),
                workspace);
        CountedStage stage = worst.count().warning(job.warnings());
        requireLegal(request, stage.operation());
        Pricing pricing = pricer.of(stage);
        Prediction prediction = Prediction.of(stage, reducers, pricing.cost(), request.top);
        ReportedStage reported = job.around(prediction.summary(worst.label()));
        Diagnosis diagnosis = prediction.diagnose(pricing.cost(), reported);
        List<SimulatedRemedy> remedies = prediction.reducerInput().isEmpty()
                ? List.of()
                : new RemedyContext(prediction, pricing.cost(), request.broadcastLimitBytes).remedies();
        List<Warning> warnings = new ArrayList<>(FixWarnings.of(prediction, diagnosis, remedies));
        Growth growth = new Growth(prediction.simulation(), pricing.cost());
        boolean isSkewed = requireNonNullElse(prediction.phase().imbalance(), 1.0) >= Spread.SKEWED_FROM
                && diagnosis.verdict() == Verdict.SKEWED;
        Choice choice;
        if (request.remedy == null) {
            choice = Choice.best(remedies, stage, prediction.simulation());
            // A user who scales a sample has said how large the job is.
            if (choice.chosen() == null
                    && choice.waiting() == null
                    && isSkewed
                    && !stage.workload().shuffle().isSample()) {
                choice = Choice.bestWhenLarge(remedies, stage, prediction.simulation(), growth);
            }
        } else if (prediction.reducerInput().filteredRecords() > 0
                && remedies.stream().noneMatch(remedy -> remedy.kind() == request.remedy)) {
            // A remedy has nothing to do if the engine filters out its keys, and that is not an error by the user.
            choice = Choice.NONE;
            warnings.add(Caveat.Limitation.NULLS_ARE_FILTERED);
        } else {
            choice = Choice.named(request.remedy, remedies, stage);
        }
        choice.unwritable().forEach((kind, why) -> warnings.add(new Caveat.Unwritable(kind, why)));
        SimulatedRemedy chosen = choice.chosen();
        Proof proof = null;
        if (request.uses.contains(Use.PROVE) && chosen == null) {
            warnings.add(Caveat.Limitation.NOTHING_TO_PROVE);
        } else if (request.uses.contains(Use.PROVE) && chosen != null) {
            proof = worst.prove(stage, reducers, chosen.remedy(), stage.target(chosen.reducers()));
        }
        AnalyzeResult before = AnalyzeResult.simulated(reported, prediction, diagnosis, pricing, null, List.of());
        return new FixResult(
                before,
                stage,
                remedies,
                isSkewed
                        ? growth.payoffs(
                                remedies, requireNonNull(before.assumptions()).totalRecords())
                        : Map.of(),
                chosen,
                choice.waiting(),
                proof,
                next(choice, proof, request),
                warnings);
    }

    private static @Nullable NextStep next(Choice choice, @Nullable Proof proof, Request request) {
        SimulatedRemedy waiting = choice.waiting();
        if (choice.chosen() == null) {
            return waiting == null
                    ? null
                    : NextStep.Rerun.as(
                            "fix",
                            Setting.OPERATION.to(
                                    waiting.kind().legalFor().get(0).label()));
        }
        boolean isRefuted = proof != null && proof.outcome() == Proof.Outcome.DIFFERS;
        return isRefuted || request.uses.contains(Use.EMIT)
                ? null
                : NextStep.Rerun.as("fix", Setting.EMIT.to("skewscope-fix"));
    }

    private static void requireSense(Request request, Stage stage, int reducers) {
        if (reducers == 0) {
            throw new UserException(
                    "With 0 reducers the job is map-only, and has no skew to fix. Pass %s 1 or more.",
                    Setting.REDUCERS);
        }
        if (request.uses.contains(Use.PROVE) && !stage.canBeRun()) {
            throw new UserException(
                    "%s runs the job, so it needs its %s or its %s. Pass one, or leave it out.",
                    Setting.PROVE, Setting.JAR, Setting.SQL);
        }
        if (!stage.canBeRun()) {
            requireLegal(request, stage.operation());
        }
    }

    /** A proof may try any remedy, since it is how to find out. */
    private static void requireLegal(Request request, Operation operation) {
        if (request.remedy != null && !request.remedy.isLegalFor(operation) && !request.uses.contains(Use.PROVE)) {
            throw operation instanceof Operation.Aggregate && request.remedy.isLegalFor(Operation.aggregate())
                    ? new UserException(
                            "The remedy %s would change the result, since this aggregate's partial results can't be merged. Leave out %s.",
                            Labels.of(request.remedy), Setting.REMEDY)
                    : new UserException(
                            "The remedy %s would change the result of %s %s. It is legal for %s.",
                            Labels.of(request.remedy),
                            Setting.OPERATION,
                            operation.label(),
                            request.remedy.legalFor().stream()
                                    .map(Operation::label)
                                    .collect(joining(", ")));
        }
    }
}
