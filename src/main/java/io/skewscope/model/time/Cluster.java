package io.skewscope.model.time;

import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.text.Figures;
import io.skewscope.engine.Container;
import io.skewscope.engine.JobSettings;
import io.skewscope.engine.partition.PartitionerFactory;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;

/**
 * A YARN cluster's workers, and the share of them that a job may use.
 *
 * @param nodes how many workers there are of each size
 * @param shares gives a queue's share by its name
 * @param settings the scheduler's own properties, as far as they are known
 */
public record Cluster(Map<Node, Integer> nodes, ToDoubleFunction<String> shares, JobSettings settings) {

    /** What a worker gives to containers. Either figure is infinite if it was not given. */
    public record Node(double memoryBytes, double cores) {}

    /** The number of tasks that can run at once, with the sum that gives it. */
    public record SlotCount(int slots, Message sum) {}

    /**
     * Counts the containers that fit each node by memory and by cores, takes the queue's share of them, and leaves room for
     * the application master. For example, 20 nodes of 96 GiB hold 480 containers of 4 GiB; 40% are 192, and 191 are slots.
     */
    public SlotCount slots(Container.Kind kind, JobSettings job) {
        Container asked = kind.of(job);
        double memory = granted(asked.memoryBytes(), job);
        ToLongFunction<Node> fitting =
                node -> (long) Math.min(node.memoryBytes / memory, node.cores / Math.max(1, asked.cores()));
        long all = nodes.entrySet().stream()
                .mapToLong(size -> size.getValue() * fitting.applyAsLong(size.getKey()))
                .sum();
        if (all == 0) {
            throw new UserException(
                    "No node has room for one %s of %s and %s. Check the nodes' size, and the job's %s.",
                    asked.noun(), Figures.binarySize(memory), Figures.count(asked.cores(), "core"), Setting.PROPERTY);
        }
        double share = shares.applyAsDouble(job.first(kind.queueProperty).orElse("default"));
        long master = (long) Math.ceil(granted(asked.masterBytes(), job) / memory);
        // A scheduler reports 40% as 39.999996%.
        long free = (long) (share * (double) all * (1 + 1e-6)) - master;
        if (free < 1) {
            throw new UserException(
                    "%s of the cluster's %s leaves none beside the job's master. Check %s or %s.",
                    Figures.percent(share),
                    Figures.count((double) all, asked.noun()),
                    Setting.QUEUE_SHARE,
                    Setting.QUEUE);
        }
        int slots = (int) Math.min(PartitionerFactory.MAX_REDUCERS, Math.min(free, asked.most()) * asked.tasks());
        String workers =
                Figures.count(nodes.values().stream().mapToInt(count -> count).sum(), "node");
        String size = " of " + Figures.binarySize(memory);
        String sum = free > asked.most()
                ? "the job's " + Figures.count((double) asked.most(), asked.noun())
                : (nodes.size() == 1
                                ? workers + " x "
                                        + Figures.count(
                                                (double) fitting.applyAsLong(nodes.keySet()
                                                        .iterator()
                                                        .next()),
                                                asked.noun())
                                        + size
                                : Figures.count((double) all, asked.noun()) + size + " on " + workers)
                        + (share < 1 ? " x " + Figures.percent(share) : "") + ", less " + master + " for the master";
        return new SlotCount(
                slots,
                Message.of(
                        "%s = %s.%s",
                        Figures.exact(slots),
                        asked.tasks() > 1 ? "(" + sum + ") x " + asked.tasks() + " tasks" : sum,
                        asked.unset() == null
                                ? Message.plain("")
                                : Message.of(" That size is assumed (%s %s).", Setting.PROPERTY, asked.unset())));
    }

    /** The capacity scheduler rounds a request up to a multiple of its least container, and the fair one to its increment. */
    private double granted(double bytes, JobSettings job) {
        JobSettings scheduler = settings.over(job);
        double least =
                scheduler.positive("yarn.scheduler.minimum-allocation-mb").orElse(1024);
        boolean isFair = scheduler
                .first("yarn.resourcemanager.scheduler.class")
                .filter(name -> name.contains("FairScheduler"))
                .isPresent();
        double step = isFair
                ? scheduler
                        .positive(
                                "yarn.resource-types.memory-mb.increment-allocation",
                                "yarn.scheduler.increment-allocation-mb")
                        .orElse(1024)
                : least;
        return (1 << 20) * step * Math.ceil(Math.max(least, bytes / (1 << 20)) / step);
    }
}
