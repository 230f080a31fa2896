package io.skewscope.model.plan;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.text.Printable;
import io.skewscope.model.load.Spread;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A job's stages, the worst first. Predictions and finished runs are ranked by this one class, by the rules in
 * {@code docs/model.md}.
 */
public final class StageRanking {
    /** A small stage has less than this share of the records of the job's largest phase. */
    private static final double SMALL_TOTAL = 0.01;

    /** A small stage's heaviest task also has less than this share of that phase's mean task. */
    private static final double SMALL_TASK = 0.05;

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

    private final StageSummary.Work largest;
    private final double runSeconds;
    private final List<StageSummary> worstFirst;

    /** Stages that are equally bad stay in the order that they are given in. */
    public StageRanking(List<StageSummary> stages) {
        largest = stages.stream()
                .flatMap(stage -> stage.size() == null
                        ? Stream.empty()
                        : Stream.of(
                                stage.size().maps(),
                                new StageSummary.Work(stage.size().total(), requireNonNullElse(stage.tasks(), 1))))
                .max(Comparator.comparingDouble(StageSummary.Work::records))
                .orElse(StageSummary.Work.NONE);
        runSeconds = stages.stream()
                .flatMap(stage -> stage.span().stream())
                .mapToDouble(StageSummary.Span::finish)
                .max()
                .orElse(0);
        worstFirst = stages.stream()
                .sorted(Comparator.comparing(this::tier)
                        .thenComparingDouble(stage -> -stage.loss().weight()))
                .toList();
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
                ? Double.valueOf(Math.max(1, inMeanTasks(stage)))
                : stage.imbalance();
    }

    private double inMeanTasks(StageSummary stage) {
        StageSummary.Size size = stage.size();
        return size == null ? 0 : size.heaviestTask() / Math.max(1, largest.perTask());
    }

    /** A real scan is judged by its time alone, since nearly every input ends in a short split. */
    private boolean isSmall(StageSummary stage) {
        StageSummary.Size size = stage.size();
        return (stage.label().isScan() && stage.loss() instanceof StageSummary.Lost)
                || (size != null && size.total() <= SMALL_TOTAL * largest.records() && inMeanTasks(stage) < SMALL_TASK);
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
                ? lost >= Math.max(LONG_SECONDS, COSTLY_SHARE * runSeconds)
                : lost >= Math.max(SHORT_SECONDS, COSTLY_SHARE * runSeconds)
                        || lost >= Math.max(LONG_SECONDS, LONG_SHARE * runSeconds);
    }

    private Tier tier(StageSummary stage) {
        Standing standing = standing(stage);
        if (stage.loss() instanceof StageSummary.Lost lost && lost.ending() == StageSummary.Ending.RUNNING) {
            return Tier.RUNNING;
        }
        boolean isBottleneck =
                stage.isOneTask() && stage.loss() instanceof StageSummary.Excess && inMeanTasks(stage) >= 1;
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
                        || stage.name().equalsIgnoreCase(name))
                .findFirst()
                .or(() -> worstFirst.stream()
                        .filter(stage -> !name.matches("\\d+")
                                && stage.name().toLowerCase(Locale.ROOT).contains(name))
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
