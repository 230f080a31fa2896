package io.skewscope.report.words;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.skewscope.advice.remedy.RemedyKind;
import io.skewscope.advice.remedy.SimulatedRemedy;
import io.skewscope.base.text.Figures;
import io.skewscope.base.text.Printable;
import io.skewscope.engine.remedy.Operation;
import io.skewscope.key.KeyLabel;
import io.skewscope.model.load.Spread;
import io.skewscope.model.plan.StageRanking;
import io.skewscope.model.plan.StageSummary;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Short phrases about one row of a report. */
public final class Phrases {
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
        if (legal.isEmpty()) {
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
                .collect(joining(" or "));
        return "only for " + (names.equals("join") ? "a join" : names);
    }

    public static String makespan(SimulatedRemedy remedy) {
        return (remedy.price().lowerBound() ? ">= " : "") + Figures.duration(remedy.makespanSeconds());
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
