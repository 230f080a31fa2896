package io.skewscope.command;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.engine.JobSettings;
import io.skewscope.history.run.JobRun;
import io.skewscope.history.web.ResourceManager;
import io.skewscope.job.Workspace;
import io.skewscope.model.time.Cluster;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How the user gave the slots: as a number, or as a cluster to work them out from. Options that were not given are null. */
public record SlotsRequest(
        @Nullable Integer slots,
        @Nullable Workers workers,
        @Nullable String clusterUrl,
        @Nullable String queue,
        @Nullable Double share) {

    public record Workers(int count, Cluster.Node size) {}

    public boolean isGiven() {
        return slots != null || workers != null || clusterUrl != null;
    }

    /** Returns the cluster, for which its resource manager may be asked, or empty if the user gave none. */
    Optional<Cluster> cluster() {
        if (workers != null) {
            return Optional.of(new Cluster(
                    Map.of(workers.size, workers.count),
                    any -> requireNonNullElse(share, 1.0),
                    JobSettings.of(Map.of())));
        }
        return Optional.ofNullable(clusterUrl).map(ResourceManager::ask).map(asked -> {
            Double known = share == null && queue != null
                    ? Double.valueOf(asked.shares().applyAsDouble(queue))
                    : share;
            return known == null ? asked : new Cluster(asked.nodes(), any -> known, asked.settings());
        });
    }

    /** Returns the slots that a finished run had, by its own properties and those that the user typed. */
    public JobRun.SlotsOfRun ofARun(Workspace workspace) {
        Cluster cluster = cluster().orElse(null);
        JobSettings typed = workspace.properties()::get;
        return (engine, own) -> cluster == null
                ? slots
                : Integer.valueOf(cluster.slots(engine.costs().container(), typed.over(own))
                        .slots());
    }
}
