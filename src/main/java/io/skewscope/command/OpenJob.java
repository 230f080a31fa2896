package io.skewscope.command;

import io.skewscope.advice.diagnose.Diagnosis;
import io.skewscope.advice.diagnose.Prediction;
import io.skewscope.base.error.Warning;
import io.skewscope.command.result.Assumptions;
import io.skewscope.command.result.NextStep;
import io.skewscope.command.result.Predicted;
import io.skewscope.command.result.Pricing;
import io.skewscope.job.CountedStage;
import io.skewscope.job.Job;
import io.skewscope.job.JobSource;
import io.skewscope.job.Stage;
import io.skewscope.job.Workspace;
import io.skewscope.model.plan.ReportedStage;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A job that {@code analyze}, {@code tune} or {@code fix} has opened. It counts, prices and predicts the one stage that is reported. */
public final class OpenJob {
    public enum Goal {
        /** To explain the worst stage of any kind, at the job's own count. */
        EXPLAIN,
        /** To advise on the worst stage that has keys, at any count. */
        ADVISE,
        /** The same, with the other stages counted too, since a gate judges the whole job. */
        ADVISE_AND_GATE
    }

    record Counted(CountedStage stage, Pricing pricing) {}

    /** A stage simulated at one count, and judged among the others. */
    public record Forecast(Prediction prediction, Pricing pricing, ReportedStage reported, Diagnosis diagnosis) {
        /** Returns the warnings that every report of a prediction starts with. */
        public List<Warning> warnings() {
            return Stream.of(
                            prediction.stage().warnings().stream(),
                            prediction.warnings().stream(),
                            prediction.keys().undeclaredNull(prediction.phase()).stream())
                    .flatMap(each -> each)
                    .toList();
        }

        public Predicted result(@Nullable NextStep next, List<Warning> warnings) {
            return new Predicted(
                    prediction.phase(),
                    diagnosis,
                    prediction.keys(),
                    reported,
                    Assumptions.of(
                            prediction.stage(), prediction.phase().tasks().size()),
                    pricing,
                    next,
                    warnings);
        }
    }

    public final Job job;
    private final Goal goal;
    private final Pricer pricer;
    private @Nullable Stage stage;

    private OpenJob(Job job, Goal goal, Pricer pricer) {
        this.job = job;
        this.goal = goal;
        this.pricer = pricer;
    }

    /** Opens the job, and closes it when the command has run. {@code reducers} is null unless the user gave that number. */
    public static <R> R run(
            JobSource source,
            @Nullable Integer reducers,
            Goal goal,
            Pricer pricer,
            Workspace workspace,
            Function<OpenJob, R> command) {
        JobSource timed = pricer.hasOwnRate() ? source : source.timingReducers();
        return workspace.watchdog().supervise(() -> {
            try (Job job = (goal == Goal.ADVISE ? timed.withOnlyKeyedStages() : timed).open(reducers, workspace)) {
                return command.apply(new OpenJob(job, goal, pricer));
            }
        });
    }

    /** Returns the same job, with another of its stages as the one that is reported. */
    public OpenJob at(Stage other) {
        OpenJob same = new OpenJob(job, goal, pricer);
        same.stage = other;
        return same;
    }

    public Stage stage() {
        if (stage == null) {
            stage = goal == Goal.EXPLAIN ? job.worstStage() : job.worstKeyedStage();
        }
        return stage;
    }

    /** Counts the stage, which can be done once. {@code reducers} is null if their number is still to be chosen. */
    Counted count(@Nullable Integer reducers) {
        CountedStage counted = (goal == Goal.EXPLAIN && reducers != null
                        ? stage().countAndPlace(reducers)
                        : stage().count())
                .warning(job.warnings());
        double overhead =
                goal == Goal.EXPLAIN ? 0 : counted.spec().engine().costs().overheadSeconds();
        Pricer.Defaults defaults =
                new Pricer.Defaults(overhead, reducers == null ? null : Integer.valueOf(Math.max(1, reducers)));
        Job.Run ran = job.inRun();
        Pricing pricing = pricer.of(counted, defaults, ran);
        // Without an overhead or a real run, analyze shows the hash partitions as they fall.
        return new Counted(counted, goal == Goal.EXPLAIN && ran == null ? pricing : pricing.merging(counted));
    }

    public IntToDoubleFunction secondsElsewhere(Pricing pricing) {
        return job.secondsElsewhere(stage(), pricing.cost());
    }

    /** Counts and simulates the stage, and lists its {@code top} heaviest keys. */
    public Forecast predict(int reducers, int top) {
        Counted counted = count(reducers);
        Prediction prediction = Prediction.of(counted.stage, reducers, counted.pricing.cost(), top);
        ReportedStage reported = job.around(prediction.summary(stage().label()));
        return new Forecast(
                prediction, counted.pricing, reported, prediction.diagnose(counted.pricing.cost(), reported));
    }

    /** Returns the whole job's imbalance if the stage had the given one, or empty unless a gate asks and that is known. */
    public OptionalDouble imbalanceIf(double imbalance) {
        return goal == Goal.ADVISE_AND_GATE ? job.imbalanceIf(stage(), imbalance) : OptionalDouble.empty();
    }
}
