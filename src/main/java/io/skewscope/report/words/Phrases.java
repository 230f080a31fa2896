package io.skewscope.report.words;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.skewscope.advice.remedy.Proof;
import io.skewscope.advice.remedy.Ranking;
import io.skewscope.advice.remedy.RemedyKind;
import io.skewscope.advice.remedy.SimulatedRemedy;
import io.skewscope.base.text.Figures;
import io.skewscope.base.text.Printable;
import io.skewscope.command.result.FixResult;
import io.skewscope.command.result.Predicted;
import io.skewscope.command.result.RemedyOption;
import io.skewscope.engine.Engine;
import io.skewscope.engine.remedy.Operation;
import io.skewscope.key.KeyLabel;
import io.skewscope.model.load.LoadUnit;
import io.skewscope.model.load.Spread;
import io.skewscope.model.plan.StageRanking;
import io.skewscope.model.plan.StageSummary;
import io.skewscope.model.time.CostModel;
import io.skewscope.model.time.TimeBasis;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Short phrases about one row of a report. */
public final class Phrases {
    private static final double LEAST_GAIN = 1.05;

    private Phrases() {}

    /** Describes a partition's keys under total order: from one split point up to, but not including, the next. */
    public static String range(List<KeyLabel> splitPoints, int partition, int width) {
        String from = partition == 0 ? "" : splitPoints.get(partition - 1).quoted(width);
        String below = partition == splitPoints.size()
                ? ""
                : splitPoints.get(partition).quoted(width);
        return from.isEmpty() ? "< " + below : below.isEmpty() ? ">= " + from : from + ".." + below;
    }

    /** Says which operations a remedy suits, given one that it does not. */
    public static String suitedTo(RemedyKind remedy, Operation operation) {
        List<Operation> legal = remedy.suited(operation);
        if (legal.isEmpty() || operation instanceof Operation.Sampled) {
            return "not for this reducer";
        }
        if (legal.contains(new Operation.Unknown())
                || legal.stream().map(Operation::label).anyMatch(operation.label()::equals)) {
            return "not for this " + operation.label();
        }
        // Both kinds of join are named together, to keep the line short.
        boolean anyJoin = legal.containsAll(
                Operation.named().stream().filter(Operation::isJoin).toList());
        String names = legal.stream()
                .map(each -> anyJoin && each.isJoin() ? "join" : each.label())
                .distinct()
                .collect(joining(" or "))
                .replace("aggregate or count-distinct", "aggregate");
        return names.contains(" or ") ? "for " + names : "only for " + (names.equals("join") ? "a join" : names);
    }

    /** Says in a few plain words what a remedy does. */
    public static String does(RemedyOption remedy, Engine engine) {
        return switch (remedy.kind()) {
            case REDUCER_COUNT -> "run " + Figures.count(remedy.simulated().reducers(), engine.unit());
            case ADAPTIVE -> "let Spark split it";
            case REHASH -> "mix the hash";
            case ISOLATE -> "place heavy keys";
            case TOTAL_ORDER -> "use key ranges";
            case AGGREGATE_FIRST -> "shrink a side first";
            case REBALANCE -> "spread the rows";
            case SPREAD_NULLS -> "split null keys";
            case SALT -> "split hot keys";
            case DROP_NULLS -> "drop null keys";
            case COMBINER -> "combine in the maps";
            case MAP_JOIN -> "join in the maps";
        };
    }

    public static String remedy(RemedyOption remedy, Engine engine) {
        return remedy.label() + " (" + does(remedy, engine) + ")";
    }

    /** Says what a remedy gains, after a verb such as "cuts". It speaks of time only where times are known and decide. */
    public static String gain(FixResult fixing, RemedyOption remedy, String cuts) {
        Predicted before = fixing.before();
        SimulatedRemedy after = remedy.simulated();
        CostModel cost = before.pricing().cost();
        String verb = (after.price().lowerBound() ? "at best " : "") + cuts;
        if (fixing.rankedBy() == Ranking.By.TIME && cost.basis() != TimeBasis.ASSUMED) {
            double gain = before.makespanSeconds() / remedy.makespanSeconds();
            return gain <= LEAST_GAIN
                    ? "is no faster"
                    : verb + " the "
                            + (after.price().mapSideSeconds() > 0
                                    ? "same work"
                                    : before.engine().phase())
                            + " from " + Figures.duration(before.makespanSeconds()) + " to "
                            + Figures.duration(remedy.makespanSeconds()) + ": " + Figures.ratio(gain) + " faster";
        }
        int waves = cost.waves(before.phase().tasks().size());
        if (fixing.loadBefore() <= LEAST_GAIN * remedy.load()) {
            return remedy.helps() && cost.waves(after.reducers()) < waves
                    ? verb + " the waves of tasks from " + Figures.exact(waves) + " to "
                            + Figures.exact(cost.waves(after.reducers()))
                    : "leaves the heaviest load as it is";
        }
        Optional<String> real = fixing.proof()
                .filter(proof -> proof.passed() && proof.remedy().kind() == remedy.kind())
                .flatMap(proof -> lesserGain(proof, fixing.loadBefore() / remedy.load()));
        if (real.isPresent()) {
            return real.get();
        }
        double heaviest = after.after()
                .spread()
                .map(spread -> spread.at(spread.heaviest()))
                .orElse(0.0);
        boolean isOneReducer = waves == 1 && remedy.load() <= 1.01 * heaviest;
        double left = isOneReducer ? heaviest : remedy.load();
        return verb + (isOneReducer ? " the heaviest " + before.engine().unit() : " the busiest slot's work") + " from "
                + cost.judgedUnit().format(fixing.loadBefore()) + " to " + load(left, cost.judgedUnit())
                + (left < 1 ? "" : ", " + Figures.ratio(fixing.loadBefore() / left));
    }

    /** Where a real run gained clearly less than the simulation, that is the gain to report. */
    private static Optional<String> lesserGain(Proof proof, double simulated) {
        double before = Proof.heaviest(proof.runs().before(), proof.unit());
        return Optional.ofNullable(proof.runs().after())
                .map(tasks -> Proof.heaviest(tasks, proof.unit()))
                .filter(after -> LEAST_GAIN * before / after < simulated)
                .map(after -> "cut the heaviest task of a real run from "
                        + proof.unit().format(before) + " to " + load(after, proof.unit()) + ", "
                        + Figures.ratio(before / after));
    }

    /** Formats a load without the word "records". */
    public static String load(double load, LoadUnit unit) {
        return unit == LoadUnit.RECORDS ? Figures.count(load) : unit.format(load);
    }

    /** Formats a value, or returns a dash if it is null. */
    public static <T> String orDash(@Nullable T figure, Function<T, String> format) {
        return figure == null ? "-" : format.apply(figure);
    }

    /** Names a stage in at most {@code width} columns, with its standing where its figures don't show that. */
    public static String stage(StageSummary stage, StageRanking ranking, int width) {
        String standing = switch (ranking.standing(stage)) {
            case FAILED -> " (failed)";
            case TOO_SMALL -> requireNonNullElse(stage.imbalance(), 1.0) >= Spread.SKEWED_FROM ? " (small)" : "";
            case SKEWED, UNJUDGED, EVEN -> "";
        };
        return Printable.cut(Printable.escaped(stage.name()), width - standing.length()) + standing;
    }
}
