package io.skewscope.model.plan;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.text.Printable;
import io.skewscope.model.load.Spread;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/**
 * A job's stages, the worst first. Predictions and finished runs are ranked by this one class, by the rules in
 * {@code docs/model.md}.
 */
public final class StageRanking {

    /** A stage holds up its run if it loses this share of the run's time. */
    private static final double COSTLY_SHARE = 0.1;

    /** From {@link #LONG_SECONDS} on, a loss of this share is enough. */
    private static final double LONG_SHARE = 0.02;

    private static final double LONG_SECONDS = 60;

    /** A shorter loss holds up no run, since the start-up of a task varies by a few seconds. */
    private static final double SHORT_SECONDS = 5;

    /** How a stage bears on its job's verdict. */
    public enum Standing {
        /** One of the stage's tasks failed, or would run out of memory. */
        FAILED,
        SKEWED,
        /** The stage's loads are unknown. */
        UNJUDGED,
        EVEN,
        TOO_SMALL
    }

    /** The order of the list. Stages of one tier are ordered by their loss. */
    private enum Tier {
        FAILED,
        RUNNING,
        SKEWED,
        UNJUDGED,
        HELD_UP,
        SHUFFLE,
        MINOR_SHUFFLE,
        SCAN
    }

    private final CriticalPath path;
    private final Set<Integer> small = new HashSet<>();
    private final List<StageSummary> worstFirst;

    /** Stages that are equally bad stay in the order that they are given in. */
    public StageRanking(List<StageSummary> stages) {
        path = new CriticalPath(stages);
        Map<Boolean, List<StageSummary>> uneven = stages.stream()
                .filter(stage -> stage.size() != null)
                .collect(Collectors.partitioningBy(
                        stage -> requireNonNullElse(imbalanceInJob(stage), 1.0) >= Spread.SKEWED_FROM));
        // An even stage is too small if it would be so however uneven it were.
        uneven.forEach((is, some) ->
                small.addAll(path.tooSmall(some.stream(), is ? this::avoidable : StageSummary::heaviestTask)));
        worstFirst = stages.stream()
                .sorted(Comparator.comparing(this::tier)
                        .thenComparingDouble(stage -> standing(stage) == Standing.SKEWED ? -shareLost(stage) : 0)
                        .thenComparingDouble(stage -> -stage.loss().weight()))
                .toList();
    }

    /** Returns the records by which the heaviest task passes the mean, unless chance or the input's splits explain them. */
    private double avoidable(StageSummary stage) {
        return stage.size() == null || stage.size().isExpected() ? 0 : excess(stage);
    }

    private double excess(StageSummary stage) {
        return stage.heaviestTask() * (1 - 1 / requireNonNullElse(imbalanceInJob(stage), 1.0));
    }

    /** Returns the share of its job that a stage wastes, in records or, if it held up a real run for more, in time. */
    private double shareLost(StageSummary stage) {
        return Math.max(
                excess(stage) / Math.max(1, path.records),
                holdsUpTheRun(stage) ? stage.loss().weight() / path.seconds : 0);
    }

    public List<StageSummary> worstFirst() {
        return worstFirst;
    }

    public Standing standing(StageSummary stage) {
        StageSummary.Ending ending =
                stage.loss() instanceof StageSummary.Lost lost ? lost.ending() : StageSummary.Ending.FINISHED;
        if (ending == StageSummary.Ending.FAILED
                || (stage.loss() instanceof StageSummary.Excess excess && !excess.fits())) {
            return Standing.FAILED;
        }
        if (!holdsUpTheRun(stage) && (ending == StageSummary.Ending.CANCELLED || isSmall(stage))) {
            return Standing.TOO_SMALL;
        }
        Double imbalance = imbalanceInJob(stage);
        return imbalance == null
                ? Standing.UNJUDGED
                : imbalance >= Spread.SKEWED_FROM ? Standing.SKEWED : Standing.EVEN;
    }

    /**
     * Returns a stage's imbalance, or null if it is unknown. A single task is compared with the tasks that could have
     * shared its work, unless the user chose to have one reducer.
     */
    public @Nullable Double imbalanceInJob(StageSummary stage) {
        if (stage.isOneTask() && stage.loss() instanceof StageSummary.Lost lost && holdsUpTheRun(stage)) {
            return lost.ending() == StageSummary.Ending.FINISHED ? Double.valueOf(lost.slots()) : null;
        }
        return stage.isOneTask()
                        && stage.label().kind() != StageLabel.Kind.BY_KEY
                        && stage.loss() instanceof StageSummary.Excess
                ? Double.valueOf(Math.max(1, timesTheRest(stage)))
                : stage.imbalance();
    }

    /** Returns a stage's heaviest task as a multiple of the rest of the critical path, or 0 if no more of it is known. */
    private double timesTheRest(StageSummary stage) {
        double rest = rowsBeside(stage);
        return rest < 1 ? 0 : stage.heaviestTask() / rest;
    }

    /** A real scan's loads tell only if a task multiplies its rows, since nearly every input ends in a short split. */
    private boolean isSmall(StageSummary stage) {
        return small.contains(stage.id())
                || (stage.label().isScan() && stage.loss() instanceof StageSummary.Lost && avoidable(stage) == 0);
    }

    /**
     * Returns whether a real stage lost enough time to matter, whatever its loads. Tasks of a scan that read alike
     * still differ by their warm-up, so there only a long loss counts.
     */
    public boolean holdsUpTheRun(StageSummary stage) {
        double lost = stage.loss() instanceof StageSummary.Lost real ? real.weight() : 0;
        boolean isEvenScan = stage.label().isScan()
                && !stage.isOneTask()
                && requireNonNullElse(stage.imbalance(), 1.0) < Spread.SKEWED_FROM;
        return isEvenScan
                ? lost >= Math.max(LONG_SECONDS, COSTLY_SHARE * path.seconds)
                : lost >= Math.max(SHORT_SECONDS, COSTLY_SHARE * path.seconds)
                        || lost >= Math.max(LONG_SECONDS, LONG_SHARE * path.seconds);
    }

    private Tier tier(StageSummary stage) {
        Standing standing = standing(stage);
        if (stage.loss() instanceof StageSummary.Lost lost && lost.ending() == StageSummary.Ending.RUNNING) {
            return Tier.RUNNING;
        }
        boolean isBottleneck =
                stage.isOneTask() && stage.loss() instanceof StageSummary.Excess && timesTheRest(stage) >= 1;
        return switch (standing) {
            case FAILED -> Tier.FAILED;
            case SKEWED -> Tier.SKEWED;
            case UNJUDGED -> stage.label().isScan() ? Tier.HELD_UP : Tier.UNJUDGED;
            case EVEN, TOO_SMALL -> {
                if (holdsUpTheRun(stage) || isBottleneck) {
                    yield Tier.HELD_UP;
                }
                if (stage.label().isScan()) {
                    yield Tier.SCAN;
                }
                yield standing == Standing.EVEN && !stage.isOneTask() ? Tier.SHUFFLE : Tier.MINOR_SHUFFLE;
            }
        };
    }

    /** Returns the rows of the other stages' heaviest tasks. */
    public double rowsBeside(StageSummary stage) {
        return path.records - stage.heaviestTask();
    }

    /** Returns whether the stage is a scan with nothing to report. */
    public boolean isOrdinaryScan(StageSummary stage) {
        return tier(stage) == Tier.SCAN;
    }

    /**
     * Returns the stage whose id or name is {@code wanted}. A part of a name selects the worst stage that matches;
     * {@code source} names the job or dump in the error.
     */
    public StageSummary find(String wanted, String source) {
        String name = wanted.strip().toLowerCase(Locale.ROOT);
        return worstFirst.stream()
                .filter(stage -> name.equals(Integer.toString(stage.id()))
                        || stage.name().equalsIgnoreCase(name)
                        || stage.label().engineName().equalsIgnoreCase(name))
                .findFirst()
                .or(() -> worstFirst.stream()
                        .filter(stage -> !name.matches("\\d+")
                                && (Strings.CI.contains(stage.name(), name)
                                        || Strings.CI.contains(stage.label().engineName(), name)))
                        .findFirst())
                .orElseThrow(() -> new UserException(
                        "%s: stage %s was skipped or does not exist. Pass %s with one of %s.",
                        source,
                        Printable.escaped(wanted),
                        Setting.STAGE,
                        Printable.list(worstFirst.stream()
                                .map(known -> known.id() + " (" + known.name() + ")")
                                .toList())));
    }
}
