package io.skewscope.report.screen;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.advice.diagnose.Cause;
import io.skewscope.advice.diagnose.Verdict;
import io.skewscope.base.error.Setting;
import io.skewscope.base.text.Figures;
import io.skewscope.base.text.Printable;
import io.skewscope.command.result.AnalyzeResult;
import io.skewscope.command.result.Assumptions;
import io.skewscope.command.result.Pricing;
import io.skewscope.model.ReducePhase;
import io.skewscope.model.Reducer;
import io.skewscope.model.load.Spread;
import io.skewscope.model.time.Attempt;
import io.skewscope.report.words.Phrases;
import io.skewscope.report.words.View;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Renders the table of reducers, the heaviest first. A column that is empty in every row is left out. */
final class PartitionTable {
    private static final int KEY_WIDTH = 20;

    private record Column(String header, Function<Reducer, @Nullable String> cell) {}

    private final AnalyzeResult analysis;
    private final ReducePhase phase;
    private final View view;
    private final @Nullable Spread spread;

    PartitionTable(AnalyzeResult analysis, View view) {
        this.analysis = analysis;
        this.view = view;
        phase = analysis.phase();
        spread = phase.spread().orElse(null);
    }

    List<String> render(int rows) {
        boolean sorted = !analysis.keys().splitPoints().isEmpty();
        List<Reducer> ranked =
                view.showsAll() || (sorted && rows >= phase.reducers().size()) ? phase.reducers() : ranked(rows);
        List<Reducer> shown = ranked.subList(0, Math.min(rows, ranked.size()));
        List<Column> columns = columns().stream()
                .filter(column -> shown.stream().anyMatch(reducer -> column.cell.apply(reducer) != null))
                .toList();
        boolean hasKeys = !analysis.keys().heaviest().isEmpty();
        boolean showsHosts = !view.showsAll()
                && !hasKeys
                && shown.stream()
                                .map(PartitionTable::host)
                                .filter(host -> !host.isEmpty())
                                .distinct()
                                .count()
                        > 1;
        BarTable table = new BarTable(
                columns.stream().map(Column::header).toList(), 0, sorted ? "key range" : hasKeys ? "top key" : "");
        // If a slow task is the cause, or no loads are known, the bars show times instead of loads.
        boolean barsAreTimes = phase.reducers().stream().allMatch(reducer -> load(reducer) == null)
                || (analysis.diagnosis().verdict() == Verdict.BALANCED
                        && analysis.diagnosis().has(Cause.Kind.SLOW_TASK));
        for (Reducer reducer : shown) {
            String note = reducer.failed()
                    ? "failed"
                    : sorted
                            ? Phrases.range(
                                    analysis.keys().splitPoints(), reducer.partition(), view.showsAll() ? 40 : 11)
                            : analysis.keys()
                                    .heaviestOn()
                                    .apply(reducer.partition())
                                    .map(key -> key.label().quoted(KEY_WIDTH))
                                    .orElse(showsHosts ? host(reducer) : "");
            table.add(
                    columns.stream()
                            .map(column -> requireNonNullElse(column.cell.apply(reducer), "-"))
                            .toList(),
                    view.showsAll() && (sorted || analysis.measured() != null)
                            ? 0
                            : barsAreTimes
                                    ? requireNonNullElse(reducer.seconds(), 0.0)
                                    : (double) requireNonNullElse(load(reducer), 0L),
                    note);
        }
        List<String> lines = new ArrayList<>(shown.isEmpty() ? List.of() : table.render());
        if (shown.size() < phase.reducers().size()) {
            Long next = load(ranked.get(shown.size()));
            lines.add(Figures.exact(phase.reducers().size() - shown.size()) + " more"
                    + (next == null ? "" : ", with at most " + phase.unit().format((double) next) + " each")
                    + " (" + view.flag(Setting.ALL) + ")");
        }
        return lines;
    }

    /** Returns at least one reducer more than is shown, with those blamed for a slow task or large records first. */
    private List<Reducer> ranked(int rows) {
        Stream<Reducer> blamed = analysis.diagnosis().causes().stream()
                .filter(cause -> cause.kind() == Cause.Kind.SLOW_TASK || cause.kind() == Cause.Kind.LARGE_RECORDS)
                .flatMap(cause -> Stream.ofNullable(cause.partition()))
                .limit(Math.max(0, rows - 1))
                .map(phase.reducers()::get);
        Map<Integer, Reducer> each = new LinkedHashMap<>();
        Stream.concat(blamed, phase.heaviest(rows + 1).stream())
                .forEach(reducer -> each.putIfAbsent(reducer.partition(), reducer));
        return List.copyOf(each.values());
    }

    private @Nullable Long load(Reducer reducer) {
        return reducer.counters().load(phase.unit());
    }

    private static String host(Reducer reducer) {
        return Optional.ofNullable(reducer.run())
                .map(Attempt::host)
                .map(Printable::escaped)
                .orElse("");
    }

    private List<Column> columns() {
        Function<Long, String> count =
                number -> view.showsAll() ? Figures.exact(number) : Figures.count((double) number);
        List<Column> columns = new ArrayList<>(List.of(
                new Column(analysis.engine().unit(), reducer -> Integer.toString(reducer.partition())),
                figure("records", reducer -> reducer.counters().records(), count),
                figure("output", reducer -> reducer.counters().outputRows(), count),
                new Column(
                        "share",
                        reducer -> spread == null
                                ? null
                                : Figures.percent(spread.at(reducer.partition()) / spread.total())),
                figure("keys", reducer -> reducer.counters().keys(), count),
                figure("bytes", reducer -> reducer.counters().bytes(), bytes -> Figures.size((double) bytes)),
                figure("time", Reducer::seconds, Figures::duration)));
        if (Optional.ofNullable(analysis.assumptions())
                .map(Assumptions::pricing)
                .map(Pricing::heap)
                .filter(heap -> heap.bytesPerRecord() > 0)
                .isPresent()) {
            columns.add(figure(
                    "heap", reducer -> reducer.counters().heapBytes(), bytes -> Figures.binarySize((double) bytes)));
        }
        if (view.showsAll() && analysis.measured() != null) {
            columns.add(figure("spilled", reducer -> reducer.counters().spilledRecords(), count));
            columns.add(figure("start", Reducer::run, run -> Figures.duration(run.start())));
            columns.add(figure("finish", Reducer::run, run -> Figures.duration(run.finish())));
            columns.add(new Column("host", reducer -> host(reducer).isEmpty() ? null : host(reducer)));
        }
        return columns;
    }

    private static <T> Column figure(String header, Function<Reducer, @Nullable T> figure, Function<T, String> format) {
        return new Column(header, reducer -> {
            T known = figure.apply(reducer);
            return known == null ? null : format.apply(known);
        });
    }
}
