package io.skewscope.cli.option;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.base.error.UserException;
import io.skewscope.command.SlotsRequest;
import io.skewscope.model.time.Cluster;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How many reducers can run at once: as a number, as the workers, or as their resource manager. */
public final class SlotOptions {
    @Option(
            names = "--slots",
            paramLabel = "S",
            order = 3,
            converter = Converters.TaskNumber.class,
            description = "Reducers that can run at once. Or give --nodes, or --cluster.")
    @Nullable
    Integer slots;

    @Option(
            names = "--nodes",
            paramLabel = "N",
            order = 15,
            converter = Converters.ItemNumber.class,
            description = "The cluster's workers. The job's container size comes from its properties, or -D.")
    @Nullable
    Integer nodes;

    @Option(
            names = "--node-memory",
            paramLabel = "SIZE",
            order = 15,
            converter = Converters.Memory.class,
            description = "The memory that each worker gives to containers, as 96GiB.")
    @Nullable
    Double nodeMemory;

    @Option(
            names = "--node-cores",
            paramLabel = "N",
            order = 15,
            converter = Converters.ItemNumber.class,
            description = "The cores that each worker gives to containers.")
    @Nullable
    Integer nodeCores;

    @Option(
            names = "--queue-share",
            paramLabel = "P",
            order = 16,
            converter = Converters.Share.class,
            description = "The share of the cluster that the job may use, as 40%%.")
    @Nullable
    Double share;

    @Option(
            names = "--cluster",
            paramLabel = "URL",
            order = 17,
            description = "Ask this YARN resource manager for its workers and queues.")
    @Nullable
    String cluster;

    @Option(names = "--queue", paramLabel = "NAME", order = 18, description = "The job's queue on that cluster.")
    @Nullable
    String queue;

    public SlotsRequest request() {
        if (Stream.of(slots, nodes, cluster).filter(Objects::nonNull).count() > 1) {
            throw new UserException("--slots, --nodes and --cluster each give the slots. Keep one.");
        }
        if ((nodes == null) != (nodeMemory == null && nodeCores == null)) {
            throw new UserException(
                    "Describe the workers with --nodes, and their --node-memory or --node-cores or both.");
        }
        if (queue != null && cluster == null) {
            throw new UserException("--queue names a queue of a --cluster. Without that, pass its --queue-share.");
        }
        if (share != null && nodes == null && cluster == null) {
            throw new UserException("--queue-share is a share of --nodes or of a --cluster. Pass one of them.");
        }
        Cluster.Node size = new Cluster.Node(
                requireNonNullElse(nodeMemory, Double.POSITIVE_INFINITY),
                nodeCores == null ? Double.POSITIVE_INFINITY : nodeCores);
        return new SlotsRequest(
                slots, nodes == null ? null : new SlotsRequest.Workers(nodes, size), cluster, queue, share);
    }
}
