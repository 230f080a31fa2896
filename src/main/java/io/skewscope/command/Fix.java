package io.skewscope.command;

import static java.util.stream.Collectors.joining;

import io.skewscope.advice.diagnose.AdaptiveExecution;
import io.skewscope.advice.diagnose.Cause;
import io.skewscope.advice.diagnose.Diagnosis;
import io.skewscope.advice.diagnose.Prediction;
import io.skewscope.advice.diagnose.Remark;
import io.skewscope.advice.diagnose.Verdict;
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
import io.skewscope.engine.remedy.PartialAggregation;
import io.skewscope.job.CountedStage;
import io.skewscope.job.Job;
import io.skewscope.job.JobSource;
import io.skewscope.job.Stage;
import io.skewscope.job.Workspace;
import io.skewscope.model.Simulation;
import io.skewscope.model.load.HeapUse;
import io.skewscope.model.load.Shuffle;
import io.skewscope.model.plan.ReportedStage;
import io.skewscope.model.time.Rate;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The {@code fix} command, which simulates remedies to find which ones help, and by how much. */
public final class Fix {

    /**
     * The parameters of {@code fix}.
     *
     * @param remedy the remedy that the user wants, or null for the best
     * @param emits whether the remedy's code will be written to files
     */
    public record Request(
            JobSource source,
            @Nullable Integer reducers,
            TimeRequest time,
            @Nullable RemedyKind remedy,
            boolean emits,
            int top,
            double broadcastLimitBytes) {}

    private Fix() {}

    public static FixResult run(Request request, Workspace workspace) {
        return workspace.watchdog().supervise(() -> fix(request, workspace));
    }

    private static FixResult fix(Request request, Workspace workspace) {
        try (Job job = request.time.timing(request.source).withOnlyKeyedStages().open(request.reducers, workspace)) {
            return fix(job, request, workspace);
        }
    }

    private static FixResult fix(Job job, Request request, Workspace workspace) {
        Stage worst = job.worstKeyedStage();
        int reducers = worst.reducers(request.reducers);
        requireSense(request, worst.operation(), reducers);
        Pricer pricer = new Pricer(
                request.time,
                new Pricer.Defaults(Rate.DEFAULT_RECORDS, Pricer.ADVICE_OVERHEAD_SECONDS, reducers),
                workspace);
        CountedStage stage = worst.count();
        Pricing pricing = pricer.of(stage);
        Prediction prediction = Prediction.of(stage, reducers, pricing.cost(), request.top);
        ReportedStage reported = job.around(prediction.summary(worst.label()));
        Diagnosis diagnosis = prediction.diagnose(pricing.cost(), reported);
        List<SimulatedRemedy> remedies = prediction.reducerInput().isEmpty()
                ? List.of()
                : new RemedyContext(prediction, pricing.cost(), request.broadcastLimitBytes).remedies();
        // A remedy has nothing to do if the engine filters out its keys, and that is not an error by the user.
        boolean needless = request.remedy != null
                && prediction.reducerInput().filteredRecords() > 0
                && remedies.stream().noneMatch(remedy -> remedy.kind() == request.remedy);
        SimulatedRemedy chosen =
                needless ? null : choose(request.remedy, stage.operation(), remedies, prediction.simulation());

        List<Warning> warnings = new ArrayList<>(stage.warnings());
        warnings.addAll(job.warnings());
        warnings.addAll(prediction.warnings());
        prediction
                .keys()
                .undeclaredNull(prediction.phase())
                .map(Caveat.UndeclaredNull::new)
                .ifPresent(warnings::add);
        warnings.addAll(stage.unreadProperties());
        warnings.addAll(caveats(stage, diagnosis, prediction.simulation()));
        if (stage.otherSide() != null
                && diagnosis.has(Cause.Kind.HOT_KEY)
                && remedies.stream().noneMatch(remedy -> remedy.kind() == RemedyKind.SALT)) {
            warnings.add(Caveat.Limitation.HOT_ON_OTHER_SIDE);
        }
        if (needless) {
            warnings.add(Caveat.Limitation.NULLS_ARE_FILTERED);
        }
        if (stage.otherSide() != null && stage.otherSideBytes().isEmpty()) {
            warnings.add(Caveat.Limitation.OTHER_SIDE_HAS_NO_SIZE);
        }
        if (reducers == 1 && pricing.cost().slots() == 1) {
            warnings.add(Caveat.Limitation.ONE_SLOT);
        }
        NextStep next =
                chosen == null || request.emits ? null : NextStep.Rerun.as("fix", Setting.EMIT.to("skewscope-fix"));
        return new FixResult(
                AnalyzeResult.simulated(reported, prediction, diagnosis, pricing, null, List.of()),
                stage,
                remedies,
                chosen,
                next,
                warnings);
    }

    private static void requireSense(Request request, Operation operation, int reducers) {
        if (reducers == 0) {
            throw new UserException(
                    "With 0 reducers the job is map-only, and has no skew to fix. Pass %s 1 or more.",
                    Setting.REDUCERS);
        }
        if (request.remedy != null && !request.remedy.isLegalFor(operation)) {
            throw new UserException(
                    "The remedy %s would change the result of %s %s. It is legal for %s.",
                    Labels.of(request.remedy),
                    Setting.OPERATION,
                    operation.label(),
                    request.remedy.legalFor().stream().map(Operation::label).collect(joining(", ")));
        }
    }

    private static @Nullable SimulatedRemedy choose(
            @Nullable RemedyKind wanted, Operation operation, List<SimulatedRemedy> remedies, Simulation before) {
        if (wanted != null) {
            return remedies.stream()
                    .filter(remedy -> remedy.kind() == wanted)
                    .findFirst()
                    .orElseThrow(() -> new UserException("The remedy " + Labels.of(wanted)
                            + " has nothing to work on here, or this engine can't do it. Simulated were: "
                            + remedies.stream()
                                    .map(remedy -> Labels.of(remedy.kind()))
                                    .collect(joining(", ")) + "."));
        }
        // A job that would run out of memory has no time to beat, so any remedy that makes it fit helps.
        HeapUse heap = before.loads().heap();
        boolean fits = before.phase().fits(heap);
        return remedies.stream()
                .filter(remedy -> remedy.isLegal(operation)
                        && remedy.after().fits(heap)
                        && (!fits || remedy.helps(before.timing().makespanSeconds())))
                .findFirst()
                .orElse(null);
    }

    private static List<Warning> caveats(CountedStage stage, Diagnosis diagnosis, Simulation simulation) {
        Operation operation = stage.operation();
        List<Warning> caveats = new ArrayList<>();

        Shuffle shuffle = stage.workload().shuffle();

        if (diagnosis.remark(Remark.Noise.class).isPresent()) {
            caveats.add(Caveat.Limitation.NOISE_MAY_BE_FIXED);
        }
        if (operation instanceof Operation.Aggregate aggregate
                && aggregate.partial() == PartialAggregation.UNKNOWN
                && !shuffle.combiner()
                && shuffle.maps() == null) {
            caveats.add(Caveat.Limitation.COMBINER_NEEDS_MAPS);
        }
        if (diagnosis.verdict() == Verdict.SKEWED) {
            AdaptiveExecution.ofStage(stage, simulation)
                    .map(Caveat.Adaptive::new)
                    .ifPresent(caveats::add);
        }
        return caveats;
    }
}
