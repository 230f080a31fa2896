package io.skewscope.command;

import io.skewscope.diagnose.Cause;
import io.skewscope.diagnose.Diagnoser;
import io.skewscope.diagnose.Diagnosis;
import io.skewscope.diagnose.Verdict;
import io.skewscope.error.UserException;
import io.skewscope.keys.Key;
import io.skewscope.keys.WritableKeys;
import io.skewscope.load.Census;
import io.skewscope.load.LoadUnit;
import io.skewscope.load.Rate;
import io.skewscope.load.ReducePhase;
import io.skewscope.load.Simulation;
import io.skewscope.partition.BuiltIn;
import io.skewscope.partition.Engine;
import io.skewscope.partition.JobProperties;
import io.skewscope.partition.PartitionFiles;
import io.skewscope.partition.Partitioner;
import io.skewscope.partition.Pinned;
import io.skewscope.partition.Scheme;
import io.skewscope.text.Figures;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Before the job: how will the load fall on the reducers, and why? */
public final class Analyze {
    /**
     * What to analyse.
     *
     * @param partitionFileToWrite where to save total order's split points, or null
     */
    public record Request(
            JobRequest job,
            @Nullable Integer reducers,
            int top,
            @Nullable OutputFile partitionFileToWrite) {}

    private Analyze() {}

    public static Analysis run(Request request, Context context) {
        return context.watchdog().supervise(() -> analyse(request, context));
    }

    private static Analysis analyse(Request request, Context context) {
        JobProperties properties = context.properties();
        int reducers = Schemes.reducers(request.reducers, properties);
        Pricing pricing = Pricing.of(
                request.job.time(), new Pricing.Defaults(Rate.DEFAULT_RECORDS, 0, Math.max(1, reducers)), context);
        CountedJob job;
        try (JobReader reader = new JobReader(request.job, properties, context)) {
            requireWritable(request, reader.scheme(), reducers);
            job = reader.countAndPlace(reducers, failure -> {
                throw failure;
            });
        }
        pricing.requireLoadsKnown(job.workload().shuffle());
        Scheme scheme = job.scheme();
        List<String> warnings = new ArrayList<>(job.warnings());
        if (reducers == 0) {
            ReducePhase none = ReducePhase.simulated(List.of(), pricing.cost());
            return new Analysis(
                    scheme.engine(),
                    none,
                    Diagnoser.ofSimulation(none, scheme.engine(), null),
                    KeyFindings.unplaced(job, request.top),
                    job.assumptions(pricing),
                    null,
                    NextStep.say("Keep 0 if the job only filters or transforms records; to group them, pass -r."),
                    warnings);
        }
        Partitioner partitioner =
                job.placements() == null ? scheme.partitioning().forCount(reducers) : key -> 0;
        Simulation simulation = job.simulate(reducers, () -> partitioner, pricing.cost(), request.top);
        Diagnosis diagnosis =
                Diagnoser.ofSimulation(simulation.phase(), scheme.engine(), job.evidence(simulation, pricing.cost()));
        KeyFindings keys = KeyFindings.of(job, simulation, request.top, partitioner.splitPoints());
        warnings.addAll(partitioner.warnings());
        keys.nullHint(simulation.phase()).ifPresent(warnings::add);
        if (job.splitsKeys()) {
            warnings.add(
                    scheme.partitioning().title()
                            + " sends some keys to more than one reducer, so their results must be merged. `skewscope check` names them.");
        }
        warnings.addAll(setUpWarnings(job, diagnosis));
        if (reducers > 1) {
            warnings.addAll(properties.warnings(scheme.partitioning().title()));
        }
        if (request.partitionFileToWrite != null) {
            request.partitionFileToWrite.write(
                    out -> out.write(
                            PartitionFiles.bytes(((WritableKeys) scheme.format()).type(), partitioner.splitPoints())),
                    context);
            context.progress()
                    .announce("Wrote " + Figures.count(partitioner.splitPoints().size(), "split point") + " to "
                            + request.partitionFileToWrite.path() + ".");
        }
        return new Analysis(
                scheme.engine(),
                simulation.phase(),
                diagnosis,
                keys,
                job.assumptions(pricing),
                null,
                next(diagnosis, simulation, request.job.time(), context.rerun()),
                warnings);
    }

    private static List<String> setUpWarnings(CountedJob job, Diagnosis diagnosis) {
        Scheme scheme = job.scheme();
        List<String> warnings = new ArrayList<>();
        if (scheme.partitioning() instanceof Pinned pinned) {
            Set<Key> found =
                    Census.lookUp(job.workload(), pinned.pins().keySet()).keySet();
            pinned.pins().keySet().stream()
                    .filter(key -> !found.contains(key))
                    .sorted()
                    .forEach(key -> warnings.add("No record has the pinned key "
                            + scheme.format().label(key).quoted() + ". Check its spelling."));
        }
        if ((scheme.is(BuiltIn.KEY_FIELD) || scheme.is(BuiltIn.BINARY))
                && diagnosis.has(Cause.Kind.UNEVEN_PARTITIONER)) {
            warnings.add(scheme.partitioning().title()
                    + " hashes a part of the key. If one value of that part is hot, no count will help:"
                    + " analyze with that part alone as the key to see.");
        }
        return warnings;
    }

    private static void requireWritable(Request request, Scheme scheme, int reducers) {
        if (reducers == 0 && scheme.engine() != Engine.HADOOP) {
            throw new UserException("Only a Hadoop job can have 0 reducers. Pass -r 1 or more.");
        }
        if (request.partitionFileToWrite != null) {
            if (!scheme.is(BuiltIn.TOTAL_ORDER) || scheme.partitioning() instanceof Pinned || reducers < 1) {
                throw new UserException(
                        "--write-partition-file saves the split points of --partitioner total-order, with reducers, a built-in key type and no --pin.");
            }
            request.partitionFileToWrite.requireFree();
        }
    }

    private static NextStep next(Diagnosis diagnosis, Simulation simulation, TimeRequest time, Rerun rerun) {
        int slots = simulation.timing().slots();
        int reducers = simulation.phase().reducers().size();
        if (diagnosis.verdict() == Verdict.SKEWED) {
            return NextStep.run(rerun.as("fix"));
        }
        if (diagnosis.verdict() == Verdict.INCONCLUSIVE) {
            return NextStep.say("Run it again on more of the data.");
        }
        if (diagnosis.has(Cause.Kind.LARGE_RECORDS)
                && simulation.phase().unit() == LoadUnit.RECORDS
                && time.rate() == null) {
            return NextStep.run(rerun.as("analyze", "--rate", "20MB/s"));
        }
        if (reducers == 1 && time.slots() == null && time.calibrationDump() == null) {
            return NextStep.run(rerun.as("tune", "--slots", "10"));
        }
        return !diagnosis.causes().isEmpty() || reducers < 0.8 * slots
                ? NextStep.run(rerun.as("tune", "--slots", Integer.toString(slots)))
                : NextStep.say("Nothing to mend.");
    }
}
