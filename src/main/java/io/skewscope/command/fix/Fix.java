package io.skewscope.command.fix;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.skewscope.advice.remedy.RemedyKind;
import io.skewscope.base.text.LineDiff;
import io.skewscope.command.OpenJob;
import io.skewscope.command.Pricer;
import io.skewscope.command.TimeRequest;
import io.skewscope.command.result.FixResult;
import io.skewscope.command.result.NextStep;
import io.skewscope.command.result.RemedyOption;
import io.skewscope.engine.remedy.CodeFile;
import io.skewscope.engine.remedy.Remedy;
import io.skewscope.job.Job;
import io.skewscope.job.JobSource;
import io.skewscope.job.Stage;
import io.skewscope.job.Workspace;
import io.skewscope.model.load.Spread;
import io.skewscope.model.plan.ReportedStage;
import io.skewscope.model.plan.StageLabel;
import io.skewscope.model.plan.StageRanking;
import io.skewscope.model.time.Rate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * The {@code fix} command. It starts with the worst stage. Where remedies change the job's own text, it counts the changed
 * job and goes on, until no stage is skewed or no remedy is left.
 */
public final class Fix {
    /** Each remedy costs another count and another proof. */
    private static final int MOST_REMEDIES = 12;

    /** Whether the chosen remedy is run before it is recommended. */
    public enum Proving {
        NO,
        WHERE_POSSIBLE,

        /** It must be, and it may then be any remedy, since a proof is how to find out. */
        YES
    }

    /** What the command line does with the result, besides reporting it. */
    public enum Use {
        EMIT,
        GATE,
        /** It shows the chosen remedy's code. */
        SHOW_CODE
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
            Proving proving,
            Set<Use> uses,
            int top,
            double broadcastLimitBytes) {
        /** A remedy that needs another count has written it into the changed job's text. */
        Request forChanged(JobSource changed) {
            return new Request(changed, null, time, null, proving, uses, top, broadcastLimitBytes);
        }
    }

    private final Request request;
    private final Workspace workspace;
    private final List<FixResult.Further> applied = new ArrayList<>();

    /** The result for each stage that was tried, by its identity. */
    private final Map<Object, FixResult> tried = new LinkedHashMap<>();

    /** The number of each stage in the job as the user gave it. */
    private final Map<Object, Integer> numbers = new HashMap<>();

    private List<StageLabel> remaining = List.of();
    private @Nullable NextStep forRemaining;
    private OptionalDouble gated = OptionalDouble.empty();
    private String original = "";

    private Fix(Request request, Workspace workspace) {
        this.request = request;
        this.workspace = workspace;
    }

    public static FixResult run(Request request, Workspace workspace) {
        Fix fix = new Fix(request, workspace);
        JobSource source = request.source.forRemedies();
        boolean goesOn = fix.open(source, request, fix::first);
        while (goesOn) {
            Request changed = request.forChanged(source.changedTo(fix.changedText()));
            goesOn = fix.open(changed.source, changed, job -> fix.later(job, changed));
        }
        return fix.result();
    }

    /** Counts a job, and returns whether the step has changed it in a way that needs another count. */
    private boolean open(JobSource source, Request asked, Predicate<OpenJob> step) {
        return OpenJob.run(
                source,
                asked.reducers,
                request.uses.contains(Use.GATE) ? OpenJob.Goal.ADVISE_AND_GATE : OpenJob.Goal.ADVISE,
                new Pricer(request.time, Rate.DEFAULT_RECORDS, workspace),
                workspace,
                step::test);
    }

    private boolean first(OpenJob open) {
        open.job
                .stages()
                .forEach(stage ->
                        numbers.putIfAbsent(stage.identity(), stage.label().id()));
        FixResult worst = tryOn(open, request);
        original = worst.before().assumptions().spec().remedyCode().original().orElse("");
        gated = worst.gatedImbalance();
        ReportedStage reported = worst.before().stage();
        remaining = reported.stillSkewed(imbalanceLeft(worst));
        if (original.isEmpty() || request.remedy != null || reported.scope() == ReportedStage.Scope.STAGE_ALONE) {
            return false;
        }
        if (applied.isEmpty()) {
            return later(open, request);
        }
        // Work that shared the stage's partitions gets a shuffle of its own under a remedy.
        return open.job.stages().size() > 1
                || worst.before()
                        .assumptions()
                        .input()
                        .origin()
                        .stagePlan()
                        .filter(plan -> plan.sides().size() > 2 || (plan.join() != null && plan.groupsByKey()))
                        .isPresent();
    }

    private boolean later(OpenJob open, Request asked) {
        List<Stage> skewed = open.job.skewedStages();
        int before = applied.size();
        for (Stage stage : skewed) {
            if (applied.size() == before
                    && before < MOST_REMEDIES
                    && stage.label().kind() == StageLabel.Kind.BY_KEY
                    && !tried.containsKey(stage.identity())) {
                tryOn(open.at(stage), asked);
            }
        }
        if (applied.size() == before) {
            noteWhatIsLeft(open.job, skewed);
        }
        return applied.size() > before;
    }

    private void noteWhatIsLeft(Job job, List<Stage> skewed) {
        StageRanking ranking = job.ranking();
        // The stage that a setting splits is still there, with the same hash partitions.
        ToDoubleFunction<Stage> left = stage -> Optional.ofNullable(tried.get(stage.identity()))
                .flatMap(FixResult::chosen)
                .filter(chosen -> chosen.simulated().remedy() instanceof Remedy.Settings)
                .map(chosen -> chosen.simulated().after().imbalance())
                .orElse(requireNonNullElse(ranking.imbalanceInJob(stage.summary()), 1.0));
        List<Stage> still = skewed.stream()
                .filter(stage -> left.applyAsDouble(stage) >= Spread.SKEWED_FROM)
                .toList();
        remaining = still.stream().map(this::label).toList();
        forRemaining = still.stream().findFirst().map(this::nextFor).orElse(null);
        if (!applied.isEmpty() && request.uses.contains(Use.GATE)) {
            gated = job.scope() == ReportedStage.Scope.PART_OF_JOB
                    ? OptionalDouble.empty()
                    : OptionalDouble.of(job.stages().stream()
                            .filter(stage -> ranking.standing(stage.summary()) != StageRanking.Standing.TOO_SMALL)
                            .mapToDouble(left)
                            .max()
                            .orElse(1));
        }
    }

    private FixResult tryOn(OpenJob open, Request asked) {
        // Salts were picked for the count that is set.
        FixResult result =
                new StageFix(open, asked, kind -> kind != RemedyKind.REDUCER_COUNT || tried.isEmpty()).result();
        tried.put(open.stage().identity(), result);
        result.chosen().ifPresent(remedy -> applied.add(new FixResult.Further(label(open.stage()), result, remedy)));
        return result;
    }

    private static @Nullable Double imbalanceLeft(FixResult result) {
        return result.chosen()
                .map(chosen -> requireNonNullElse(chosen.simulated().after().imbalance(), 1.0))
                .orElse(null);
    }

    /** A stage that a remedy has made takes the number of the last stage that got one. */
    private StageLabel label(Stage stage) {
        int number = numbers.computeIfAbsent(
                stage.identity(), any -> applied.get(applied.size() - 1).stage().id());
        return new StageLabel(number, stage.label().name(), stage.label().kind());
    }

    private @Nullable NextStep nextFor(Stage stage) {
        FixResult result = tried.get(stage.identity());
        return result == null
                ? NextStep.forKind(stage.label())
                : result.chosen().isEmpty() ? result.next() : null;
    }

    private List<CodeFile> lastCode() {
        return applied.get(applied.size() - 1).remedy().code();
    }

    private String changedText() {
        return requireNonNull(lastCode().get(0).text());
    }

    /** Reports the first stage that got a remedy, with the code of all of them, or else the worst stage. */
    private FixResult result() {
        FixResult main = applied.isEmpty()
                ? tried.values().iterator().next()
                : applied.get(0).result();
        List<RemedyOption> options = main.options().stream()
                .map(option -> option.isChosen() && applied.size() > 1
                        ? option.with(lastCode(), LineDiff.of(original, changedText()))
                        : option)
                .toList();
        return new FixResult(
                main.before(),
                main.operation(),
                main.rankedBy(),
                main.loadBefore(),
                options,
                main.waiting(),
                main.proofs(),
                applied.stream().skip(1).toList(),
                remaining,
                gated,
                forRemaining != null && (applied.isEmpty() || main.next() == null) ? forRemaining : main.next(),
                main.warnings());
    }
}
