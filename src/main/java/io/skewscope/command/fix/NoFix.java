package io.skewscope.command.fix;

import io.skewscope.advice.diagnose.Cause;
import io.skewscope.advice.diagnose.Diagnosis;
import io.skewscope.advice.diagnose.Verdict;
import io.skewscope.advice.remedy.Proof;
import io.skewscope.advice.remedy.Reliance;
import io.skewscope.advice.remedy.RemedyKind;
import io.skewscope.advice.remedy.Safety;
import io.skewscope.advice.remedy.SimulatedRemedy;
import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.command.OpenJob;
import io.skewscope.command.result.NextStep;
import io.skewscope.engine.remedy.Operation;
import io.skewscope.model.ReducePhase;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The next step where {@code fix} recommends nothing: what would help, and why Skewscope can't do it. */
final class NoFix {
    private final OpenJob.Forecast forecast;
    private final Reliance job;
    private final List<SimulatedRemedy> remedies;
    private final List<Proof> proofs;

    NoFix(OpenJob.Forecast forecast, Reliance job, List<SimulatedRemedy> remedies, List<Proof> proofs) {
        this.forecast = forecast;
        this.job = job;
        this.remedies = remedies;
        this.proofs = proofs;
    }

    /** {@code waiting} is a remedy that naming the stage's operation could make legal. */
    @Nullable
    NextStep next(@Nullable SimulatedRemedy waiting) {
        if (waiting != null && !(job.operation() instanceof Operation.Sampled)) {
            return NextStep.Rerun.as(
                    "fix",
                    Setting.OPERATION.to(
                            waiting.kind().suited(job.operation()).get(0).label()));
        }
        if (forecast.prediction().stage().input().facts().origin().stagePlan().isPresent()) {
            return null;
        }
        if (!proofs.isEmpty()) {
            return new NextStep.Advice(after(proofs.get(proofs.size() - 1)));
        }
        Diagnosis diagnosis = forecast.diagnosis();
        if (diagnosis.verdict() == Verdict.INCONCLUSIVE) {
            return NextStep.Instruction.MORE_DATA;
        }
        if (diagnosis.verdict() == Verdict.BALANCED && !diagnosis.has(Cause.Kind.OUT_OF_MEMORY)) {
            return NextStep.Instruction.NOTHING_TO_FIX;
        }
        return new NextStep.Advice(obstacle().orElseGet(this::withoutARemedy));
    }

    private static Message after(Proof proof) {
        return switch (proof.runs().finding()) {
            case DIFFERS ->
                Message.of(
                        "%s Skewscope does not change a reducer.",
                        proof.remedy().keepsKeysTogether() && proof.remedy().kind() != RemedyKind.COMBINER
                                ? "Have the reducer sort a key's values, and keep nothing from key to key. The remedy splits no key, but it changes their values' order and which keys share a task."
                                : "Find what in the reducer gives that difference: it needs records together that the remedy parts.");
            case VARIES ->
                Message.of(
                        "Make the output repeatable, with no clock, random number or reliance on the order of a key's values. Until then no run can prove a remedy.");
            case EMPTY ->
                Message.of(
                        "Run it on an input for which the job writes records to files, so that they can be compared.");
            case UNREADABLE ->
                Message.of(
                        "Have the job write text or SequenceFiles for the proof, so that its records can be compared.");
            case SAME ->
                Message.of(
                        "Run it on a larger input, with more of the hot key's records in each map. These runs did not show that the remedy holds and gains.");
        };
    }

    /** Says how to lift what rules out the fastest remedy that would help. */
    private Optional<Message> obstacle() {
        double heaviest = heaviest(forecast.prediction().phase());
        double seconds = forecast.prediction().simulation().timing().makespanSeconds();
        List<Safety> helping = remedies.stream()
                .filter(remedy -> remedy.helps(seconds) || heaviest(remedy.after()) <= heaviest / 2)
                .map(remedy -> remedy.safety(job, null))
                .toList();
        boolean splits = job.operation().allowsSplitting();
        if (splits
                && forecast.diagnosis().has(Cause.Kind.OUT_OF_MEMORY)
                && helping.stream().anyMatch(Safety::isLegal)) {
            return Optional.of(Message.of(
                    "Pass a higher %s, so that the hot key's pieces fit the heap, or have the reducer stream its values. A key has at most one piece for each reducer.",
                    Setting.REDUCERS));
        }
        // Where keys may be split, it is no obstacle that another remedy does not suit the operation.
        return helping.stream()
                .flatMap(safety -> Stream.ofNullable(safety.harm()))
                .filter(harm -> !splits || harm != Safety.Harm.OTHER_OPERATION)
                .findFirst()
                .map(this::toLift);
    }

    private static double heaviest(ReducePhase phase) {
        return phase.spread().map(spread -> spread.at(spread.heaviest())).orElse(0.0);
    }

    private Message toLift(Safety.Harm harm) {
        return switch (harm) {
            case CARRIES_STATE ->
                Message.of(
                        "Do it in two jobs: one that reduces each key alone, which can be spread, and a small one for what spans keys, such as a top ten. Skewscope does not change a reducer.");
            case READS_ONE_FILE ->
                Message.of(
                        "Have the program read every part file, so that the job can have more reducers. Skewscope does not change how a driver reads.");
            case OVERWRITES_FILE ->
                Message.of(
                        "Put the task's number in each file's name, so that a key can have several files. Skewscope does not change an output format.");
            case PARTS_KEYS ->
                Message.of(
                        "Partition on more of the key, if the reducer and the output's readers don't need those keys together. Only you can know that.");
            case LOSES_ORDER ->
                Message.of(
                        "If no reader needs the files in order, use Hadoop's hash partitioner, under which keys can be moved and split. Otherwise add a field that varies to the end of the key.");
            case BREAKS_LOOKUPS ->
                Message.of(
                        "Shrink the hot key's records in an earlier job, or write another format. A lookup in MapFiles needs each key where the partitioner puts it.");
            case UNKNOWN_OPERATION, OTHER_OPERATION, COLLATED_KEY, REFUTED -> toSplitAKey();
        };
    }

    private static Message breakTies() {
        return Message.of(
                "Add a field that varies, such as an id, to the end of the key. A sort keeps equal keys on one reducer, and Skewscope does not change a key.");
    }

    private Message toSplitAKey() {
        Operation operation = job.operation();
        if (operation instanceof Operation.Sort) {
            return breakTies();
        }
        if (operation instanceof Operation.Window) {
            return Message.of(
                    "Add a bucket, such as the day, to the key, and mend the buckets' edges afterwards. A key's rows are needed together and in order, so Skewscope can't split them.");
        }
        Message merge = Message.of(
                "No key can be split, since nothing merged the reducer's partial results on samples. Make them merge: emit a mean as a sum and a count, a median as a count for each value, or a list under a finer key.");
        return operation.isKnown()
                ? merge
                : Message.of(
                        "%s If it is a join, %s inner-join writes code to paste into your mappers, which %s can't run.",
                        merge, Setting.OPERATION, Setting.PROVE);
    }

    private Message withoutARemedy() {
        Diagnosis diagnosis = forecast.diagnosis();
        if (diagnosis.has(Cause.Kind.HOT_PREFIX)) {
            return toLift(Safety.Harm.PARTS_KEYS);
        }
        if (job.reducers() == 1) {
            return Message.of(
                    "Say how large the job is with %s, and how many reducers can run at once with %s. As it is given, more of them gain nothing.",
                    Setting.TOTAL_RECORDS, Setting.SLOTS);
        }
        if (job.operation() instanceof Operation.Sort) {
            return breakTies();
        }
        return Message.of(
                "Send less for the heaviest key: filter or shrink its records before the shuffle, or use a finer key. Only you can know what the job may do without.");
    }
}
