package io.skewscope.command;

import io.skewscope.advice.diagnose.Cause;
import io.skewscope.advice.diagnose.Diagnoser;
import io.skewscope.advice.diagnose.Diagnosis;
import io.skewscope.advice.diagnose.KeyFindings;
import io.skewscope.advice.diagnose.Prediction;
import io.skewscope.advice.diagnose.Remark;
import io.skewscope.advice.diagnose.Verdict;
import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.error.Warning;
import io.skewscope.base.text.Figures;
import io.skewscope.command.result.AnalyzeResult;
import io.skewscope.command.result.Assumptions;
import io.skewscope.command.result.NextStep;
import io.skewscope.command.result.Predicted;
import io.skewscope.command.result.Unshuffled;
import io.skewscope.engine.Engine;
import io.skewscope.engine.ShuffleSpec;
import io.skewscope.engine.partition.PartitionerFactory;
import io.skewscope.job.CountedStage;
import io.skewscope.job.JobSource;
import io.skewscope.job.OutputFile;
import io.skewscope.job.Workspace;
import io.skewscope.key.Key;
import io.skewscope.model.ReducePhase;
import io.skewscope.model.Simulation;
import io.skewscope.model.load.KeySummary;
import io.skewscope.model.load.LoadUnit;
import io.skewscope.model.plan.ReportedStage;
import io.skewscope.model.plan.StageLabel;
import io.skewscope.model.plan.StageSummary;
import io.skewscope.model.time.Rate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The {@code analyze} command, which predicts how the load will fall on the reducers, and explains why. */
public final class Analyze {
    /**
     * The parameters of {@code analyze}.
     *
     * @param partitionFileToWrite where to save the split points of a total order partitioner, or null
     */
    public record Request(
            JobSource source,
            @Nullable Integer reducers,
            TimeRequest time,
            int top,
            @Nullable OutputFile partitionFileToWrite) {}

    private Analyze() {}

    public static AnalyzeResult run(Request request, Workspace workspace) {
        Optional.ofNullable(request.partitionFileToWrite).ifPresent(file -> file.claim(workspace));
        return OpenJob.run(
                request.source,
                request.reducers,
                OpenJob.Goal.EXPLAIN,
                new Pricer(request.time, Rate.DEFAULT_RECORDS, workspace),
                workspace,
                open -> open.job.stages().isEmpty() ? Unshuffled.of(open.job) : analyse(open, request, workspace));
    }

    private static Predicted analyse(OpenJob open, Request request, Workspace workspace) {
        int reducers = open.stage().reducers(request.reducers);
        requireWritable(request, open.stage().spec(), reducers);
        if (reducers == 0) {
            return mapOnly(open, request.top);
        }
        OpenJob.Forecast forecast = open.predict(reducers, request.top);
        if (request.partitionFileToWrite != null) {
            writeSplitPoints(forecast.prediction(), request.partitionFileToWrite, workspace);
        }
        return forecast.result(
                next(forecast.diagnosis(), forecast.prediction(), forecast.reported(), request.time),
                warnings(forecast));
    }

    private static Predicted mapOnly(OpenJob open, int top) {
        OpenJob.Counted counted = open.count(0);
        CountedStage stage = counted.stage();
        ReportedStage reported = open.job.around(StageSummary.predicted(
                open.stage().label(), StageSummary.TaskLoads.ofRecords(new double[0]), stage.maps(0)));
        ReducePhase none = ReducePhase.simulated(List.of(), counted.pricing().cost());
        return new Predicted(
                none,
                Diagnoser.ofSimulation(none, reported.summary().label(), null).inJob(reported),
                KeyFindings.unplaced(stage, top),
                reported,
                Assumptions.of(stage, 0),
                counted.pricing(),
                NextStep.Instruction.KEEP_MAP_ONLY,
                stage.warnings());
    }

    private static void writeSplitPoints(Prediction prediction, OutputFile file, Workspace workspace) {
        byte[] bytes = prediction
                .stage()
                .spec()
                .partitioners()
                .splitPointWriter()
                .orElseThrow()
                .apply(prediction.splitPoints());
        file.write(out -> out.write(bytes), workspace);
        workspace
                .progress()
                .announce("Wrote " + Figures.count(prediction.splitPoints().size(), "split point") + " to "
                        + file.path() + ".");
    }

    private static List<Warning> warnings(OpenJob.Forecast forecast) {
        Prediction prediction = forecast.prediction();
        CountedStage stage = prediction.stage();
        PartitionerFactory partitioners = stage.spec().partitioners();
        List<Warning> warnings = new ArrayList<>(forecast.warnings());

        if (stage.splitsKeys()) {
            warnings.add(Warning.of(
                    "%s sends some keys to more than one reducer, so their results must be merged. `skewscope check` names them.",
                    partitioners.title()));
        }
        Set<Key> found = KeySummary.lookUp(prediction.reducerInput().workload(), partitioners.pinnedKeys())
                .keySet();
        partitioners.pinnedKeys().stream()
                .filter(key -> !found.contains(key))
                .sorted()
                .forEach(key -> warnings.add(Warning.of(
                        "No record has the pinned key %s. Check its spelling.",
                        stage.spec().format().label(key).quoted())));

        if (prediction.phase().tasks().size() > 1) {
            warnings.addAll(stage.unreadProperties());
        }
        return warnings;
    }

    private static void requireWritable(Request request, ShuffleSpec spec, int reducers) {
        if (reducers == 0 && !spec.engine().has(Engine.Trait.RUNS_MAP_ONLY)) {
            throw new UserException("Only a Hadoop job can have 0 reducers. Pass %s 1 or more.", Setting.REDUCERS);
        }
        if (request.partitionFileToWrite != null) {
            if (spec.partitioners().splitPointWriter().isEmpty() || reducers < 1) {
                throw new UserException(
                        "%s saves the split points of %s total-order, with reducers, a built-in key type and no %s.",
                        Setting.WRITE_PARTITION_FILE, Setting.PARTITIONER, Setting.PIN);
            }
            request.partitionFileToWrite.requireFree();
        }
    }

    private static NextStep next(Diagnosis diagnosis, Prediction prediction, ReportedStage stage, TimeRequest time) {
        Simulation simulation = prediction.simulation();
        int slots = simulation.timing().slots();
        int reducers = simulation.phase().tasks().size();
        Optional<Remark.OtherStage> other = diagnosis.remark(Remark.OtherStage.class);
        if (other.isPresent()) {
            return NextStep.Rerun.as(
                    "analyze", Setting.STAGE.to(other.get().stage().id()));
        }
        if (diagnosis.verdict() == Verdict.SKEWED || diagnosis.has(Cause.Kind.OUT_OF_MEMORY)) {
            return NextStep.forStage(
                            stage.summary().label().kind(),
                            prediction.stage().spec().engine(),
                            diagnosis)
                    .orElseGet(() -> NextStep.Rerun.toFix(prediction.stage(), null, List.of()));
        }
        if (diagnosis.verdict() == Verdict.INCONCLUSIVE) {
            return stage.scope() != ReportedStage.Scope.PART_OF_JOB
                    ? NextStep.Instruction.MORE_DATA
                    : prediction.stage().input().facts().origin().isRecorded()
                            ? NextStep.Instruction.NAME_THE_STAGE
                            : prediction
                                            .stage()
                                            .input()
                                            .facts()
                                            .origin()
                                            .stagePlan()
                                            .isPresent()
                                    ? NextStep.Instruction.PASS_THE_EVENT_LOG
                                    : NextStep.Instruction.LET_THE_DRIVER_FINISH;
        }
        if (stage.summary().label().kind() != StageLabel.Kind.BY_KEY
                || diagnosis.remarks().contains(Remark.Observation.TOO_SMALL)) {
            return NextStep.Instruction.NOTHING_TO_FIX;
        }
        if (diagnosis.has(Cause.Kind.LARGE_RECORDS)
                && simulation.phase().unit() == LoadUnit.RECORDS
                && time.rate() == null) {
            return NextStep.Rerun.as("analyze", Setting.RATE.to("20MB/s"));
        }
        if (reducers == 1 && !time.slots().isGiven() && time.calibrationDumps().isEmpty()) {
            return NextStep.Rerun.as("tune", Setting.SLOTS.to(10));
        }
        return !diagnosis.causes().isEmpty() || reducers < 0.8 * slots
                ? new NextStep.Rerun(
                        "tune", null, time.slots().isGiven() ? List.of() : List.of(Setting.SLOTS.to(slots)))
                : NextStep.Instruction.NOTHING_TO_FIX;
    }
}
