package io.skewscope.job.jar;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.base.error.UserException;
import io.skewscope.base.text.Figures;
import io.skewscope.engine.JobDefinition;
import io.skewscope.engine.JobProperties;
import io.skewscope.engine.SerializedShuffle;
import io.skewscope.input.profile.MapRun;
import io.skewscope.job.JobOverrides;
import io.skewscope.job.ProfileSource;
import io.skewscope.job.Workspace;
import io.skewscope.job.jar.child.MapTotals;
import io.skewscope.job.jar.child.SubmittedJob;
import io.skewscope.job.measured.MapOutput;
import io.skewscope.job.measured.MeasuredStage;
import io.skewscope.key.count.KeyCounter;
import io.skewscope.key.count.KeyCounts;
import io.skewscope.key.count.PlacedCounts;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The stage of a job that its driver has submitted, and whose map tasks have yet to run. */
final class JarStage extends MeasuredStage {
    private static final long SAMPLE_SEED = 1;

    private final Program program;
    private final Workspace workspace;

    JarStage(Program program, JobOverrides options, Workspace workspace) {
        super(program.definition(), options, workspace);
        this.program = program;
        this.workspace = workspace;
    }

    @Override
    protected int ownReducers() {
        return new JobProperties(program.job().properties(), Map.of()).reducers(null);
    }

    @Override
    protected MapOutput map(int reducers) {
        List<Integer> splits = splits();
        KeyCounter counter = new KeyCounter(workspace.store());
        MapTotals totals = program.map(splits, reducers, counter.newTally()::add);
        return mapped(splits, reducers, totals, counter.finish());
    }

    ProfileSource.Counted profile(ProfileSource.Counting where) {
        int reducers = ownReducers();
        if (reducers == 0) {
            throw new UserException("The job has no reducers, so it shuffles no keys that a profile could hold.");
        }
        if (where == ProfileSource.Counting.LOCAL) {
            return profile(map(reducers), null);
        }
        List<Integer> splits = splits();
        KeyCounter counter = new KeyCounter(workspace.store());
        ClusterMaps.Finished finished =
                new ClusterMaps(program, workspace).run(splits, reducers, counter.newTally()::add);
        return profile(mapped(splits, reducers, finished.totals(), counter.finish()), finished.jobId());
    }

    private List<Integer> splits() {
        List<Integer> all = IntStream.range(0, program.job().splits().size())
                .boxed()
                .collect(Collectors.toCollection(ArrayList::new));
        if (all.isEmpty()) {
            throw new UserException(program.name()
                    + ": the job's input has no splits, so there is nothing to map. Check its input paths.");
        }
        Collections.shuffle(all, new Random(SAMPLE_SEED));
        return all.stream()
                .limit(requireNonNullElse(program.request().mapSample(), all.size()))
                .sorted()
                .toList();
    }

    private MapOutput mapped(List<Integer> splits, int reducers, MapTotals totals, KeyCounts entries) {
        PlacedCounts serialized = new PlacedCounts(entries);
        List<SubmittedJob.Split> all = program.job().splits();
        long bytes = all.stream().mapToLong(SubmittedJob.Split::length).sum();
        long bytesRead =
                splits.stream().mapToLong(split -> all.get(split).length()).sum();
        // Some input formats give their splits no size.
        double scale = bytesRead > 0 ? bytes / (double) bytesRead : all.size() / (double) splits.size();
        MapRun run = new MapRun(
                program.name(),
                program.job().name(),
                reducers,
                all.size(),
                splits.size(),
                scale,
                bytes,
                totals.inputRecords(),
                totals.outputRecords(),
                totals.shuffleBytes(),
                reducers > 0 && JobDefinition.hasCombiner(program.job().properties()::get),
                totals.combinedInParts());
        workspace.progress().update(() -> "Sorting " + Figures.count((double) serialized.entries(), "key"));
        return new MapOutput(
                program.name(),
                run,
                reducers == 0
                        ? new SerializedShuffle.Grouped(serialized, List.of())
                        : shuffle().group(serialized, reducers),
                totals.someValues());
    }
}
