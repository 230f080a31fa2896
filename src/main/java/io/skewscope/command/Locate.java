package io.skewscope.command;

import io.skewscope.base.error.Warning;
import io.skewscope.command.result.LocateResult;
import io.skewscope.engine.JobProperties;
import io.skewscope.engine.KeyRequest;
import io.skewscope.engine.PartitionRequest;
import io.skewscope.engine.ShuffleSpec;
import io.skewscope.engine.catalog.ShuffleSpecs;
import io.skewscope.engine.partition.HashSteps;
import io.skewscope.engine.partition.Partitioner;
import io.skewscope.job.Workspace;
import io.skewscope.key.KeySchema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The {@code locate} command, which finds the partition that each given key goes to. */
public final class Locate {
    public record Request(List<String> keys, @Nullable Integer reducers, PartitionRequest partitioning) {}

    private Locate() {}

    public static LocateResult run(Request request, Workspace workspace) {
        return workspace.watchdog().supervise(() -> locate(request, workspace));
    }

    private static LocateResult locate(Request request, Workspace workspace) {
        JobProperties properties = workspace.properties();
        int reducers = properties.reducers(request.reducers, ShuffleSpecs.engine(request.partitioning, properties));
        KeyRequest key = request.partitioning.key();
        int columns = key.className() != null
                ? request.keys.get(0).split(Pattern.quote(key.separator()), -1).length
                : Math.max(1, key.types().size());
        ShuffleSpec spec = ShuffleSpecs.resolve(workspace.setup(
                request.partitioning, KeySchema.ofText(Collections.nCopies(columns, "key")), properties));
        Partitioner partitioner = reducers == 0 ? null : spec.partitioners().forCount(reducers);
        List<LocateResult.Location> keys = request.keys.stream()
                .map(typed -> spec.parseKey(typed, key.separator()))
                .map(parsed -> partitioner == null
                        ? new LocateResult.Location(
                                spec.format().label(parsed),
                                null,
                                HashSteps.unhashed("A map-only job does not partition its output."))
                        : new LocateResult.Location(
                                spec.format().label(parsed),
                                partitioner.partition(parsed),
                                spec.partitioners().explain(parsed, spec.format(), partitioner, reducers)))
                .toList();
        List<Warning> warnings = new ArrayList<>(spec.warnings());

        warnings.addAll(properties.warnings(spec.partitioners().title()));
        return new LocateResult(spec, reducers, keys, warnings);
    }
}
