package io.skewscope.report.page;

import static java.util.Objects.requireNonNullElse;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** The columns of a table of items. A column that is empty in every row is left out. */
final class TableLayout<T> {
    private final Map<String, Function<T, @Nullable String>> columns = new LinkedHashMap<>();

    TableLayout<T> with(String header, Function<T, @Nullable String> cell) {
        columns.put(header, cell);
        return this;
    }

    <F> TableLayout<T> with(String header, Function<T, @Nullable F> figure, Function<F, String> format) {
        return with(header, item -> {
            F known = figure.apply(item);
            return known == null ? null : format.apply(known);
        });
    }

    Table table(
            String title,
            int wordColumns,
            String noteHeader,
            List<T> items,
            ToDoubleFunction<T> bar,
            Function<T, String> note) {
        Map<String, Function<T, @Nullable String>> kept = new LinkedHashMap<>(columns);
        kept.values().removeIf(cell -> items.stream().allMatch(item -> cell.apply(item) == null));
        Table table = new Table(title, List.copyOf(kept.keySet()), wordColumns, noteHeader);
        items.forEach(item -> table.add(
                kept.values().stream()
                        .map(cell -> requireNonNullElse(cell.apply(item), "-"))
                        .toList(),
                bar.applyAsDouble(item),
                note.apply(item)));
        return table;
    }
}
