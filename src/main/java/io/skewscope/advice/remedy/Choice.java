package io.skewscope.advice.remedy;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.text.Labels;
import io.skewscope.engine.remedy.Operation;
import io.skewscope.job.CountedStage;
import io.skewscope.model.Simulation;
import io.skewscope.model.load.HeapUse;
import io.skewscope.model.load.Spread;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The remedy that {@code fix} settles on.
 *
 * @param chosen the remedy to apply, or null if none is worth recommending
 * @param waiting a faster remedy that naming the stage's operation could make legal, or null
 * @param unwritable the faster legal remedies that can't be written into the user's job, with the reasons
 */
public record Choice(
        @Nullable SimulatedRemedy chosen, @Nullable SimulatedRemedy waiting, Map<RemedyKind, Message> unwritable) {
    public static final Choice NONE = new Choice(null, null, Map.of());

    /** A remedy that gains less is not recommended while a far better one waits, or if it leaves a trial skewed. */
    public static final double SMALL_GAIN = 1.25;

    private static final double FAR_BETTER = 2;

    /** Picks the best remedy that is legal, helps and can be written. */
    public static Choice best(
            List<SimulatedRemedy> remedies, CountedStage stage, Reliance job, Simulation before, Ranking ranking) {
        Operation operation = stage.operation();
        HeapUse heap = before.loads().heap();
        // A job that would run out of memory has no time to beat, so any remedy that makes it fit helps.
        boolean fits = before.phase().fits(heap);
        List<SimulatedRemedy> helping = ranking.bestFirst(remedies).stream()
                .filter(remedy -> remedy.after().fits(heap) && (!fits || ranking.helps(remedy)))
                .toList();
        Map<RemedyKind, Message> unwritable = new LinkedHashMap<>();
        SimulatedRemedy chosen = null;
        for (SimulatedRemedy remedy : helping) {
            if (chosen == null && remedy.safety(job, null).isLegal()) {
                Optional<Message> obstacle = stage.spec().remedyCode().obstacleTo(remedy.remedy(), operation);
                obstacle.ifPresent(why -> unwritable.put(remedy.kind(), why));
                chosen = obstacle.isEmpty() ? remedy : null;
            }
        }
        double left = chosen == null ? 1 : ranking.share(chosen);
        SimulatedRemedy waiting = helping.stream()
                .filter(remedy -> remedy.safety(job, null).harm() == Safety.Harm.UNKNOWN_OPERATION
                        && ranking.share(remedy) <= SimulatedRemedy.WORTHWHILE * left)
                .findFirst()
                .orElse(null);
        boolean hasBetter = waiting != null && FAR_BETTER * ranking.share(waiting) <= left;
        // On a trial's input, a small gain that leaves the skew would pass for a cure.
        boolean leavesSkew = chosen != null
                && ranking.isOfATrial()
                && requireNonNullElse(chosen.after().imbalance(), 1.0) >= Spread.SKEWED_FROM;
        boolean isTrifling = fits && SMALL_GAIN * left > 1 && (hasBetter || leavesSkew);
        return new Choice(isTrifling ? null : chosen, waiting, unwritable);
    }

    /** Picks the remedy that the user named, however little it gains. */
    public static Choice named(RemedyKind wanted, List<SimulatedRemedy> remedies, CountedStage stage) {
        SimulatedRemedy named = remedies.stream()
                .filter(remedy -> remedy.kind() == wanted)
                .findFirst()
                .orElseThrow(() -> new UserException("The remedy " + Labels.of(wanted)
                        + " has nothing to work on here, or this engine can't do it. Simulated were: "
                        + remedies.stream()
                                .map(remedy -> Labels.of(remedy.kind()))
                                .collect(joining(", ")) + "."));
        Message why = stage.spec()
                .remedyCode()
                .obstacleTo(named.remedy(), stage.operation())
                .orElse(null);
        if (why != null) {
            throw new UserException(
                    "The remedy %s can't be written safely here: %s. Leave out %s for the next best.",
                    Labels.of(wanted), why, Setting.REMEDY);
        }
        return new Choice(named, null, Map.of());
    }
}
