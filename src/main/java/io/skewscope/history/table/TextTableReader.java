package io.skewscope.history.table;

import io.skewscope.base.io.Content;
import io.skewscope.history.read.DumpReader;
import io.skewscope.history.read.RunBuilder;
import io.skewscope.history.read.RunCatalog;
import io.skewscope.history.run.DumpForm;
import io.skewscope.input.csv.TextRows;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Reads a table with a row for each task, or for each metric's quantiles. The table may be typed, exported, printed by
 * a console or copied from a web page.
 */
public final class TextTableReader implements DumpReader {
    private static final Pattern STATED =
            Pattern.compile("(?im)(?:Showing [\\d,]+ to [\\d,]+ of |Summary Metrics for |^Tasks \\()(\\d[\\d,]{0,8})");
    private static final Pattern PAGER =
            Pattern.compile("(?i)Showing .*|(Previous|Next|Page:|Go|Jump to|\\d+ Pages).*|[\\d\\s…]+");
    private static final Pattern TWO_NUMBERS = Pattern.compile("(?m)^[ |\"]*(\\d{1,7})[ ,;|\t\"]+\\d[\\d,]*[ |\"]*$");
    private static final String FENCE = "```";
    private static final Pattern LOG_LINK = Pattern.compile("std(out|err)");
    /** The lengths that Spark's page offers for its table. */
    private static final Set<Integer> PAGE_ROWS = Set.of(20, 40, 60, 100);

    @Override
    public boolean read(String head, Content content, RunCatalog catalog) throws IOException {
        if (head.indexOf('\0') >= 0) {
            return false;
        }
        Optional<TextRows> tasks = TextRows.find(content, TableColumn::isHeader);
        if (tasks.isPresent()) {
            return tasks(tasks.get(), tasks.get().names(), content, catalog);
        }
        Optional<TextRows> counts = numbersRowsFromZero(head)
                ? TextRows.find(content, TextTableReader::isCountOfUnknown)
                : Optional.empty();
        if (counts.isPresent()) {
            return tasks(counts.get(), List.of("partition", counts.get().names().get(1)), content, catalog);
        }
        Optional<TextRows> summary = TextRows.find(content, QuantileRows::isHeader);
        RunBuilder run = new RunBuilder(DumpForm.TABLE, content.source().name());
        if (summary.isEmpty() || !quantiles(summary.get(), run)) {
            return false;
        }
        run.cut |= content.wasCut();
        catalog.add(run);
        return true;
    }

    /** Returns whether the rows are pairs of numbers whose first ones are 0, 1, 2 and so on, in any order. */
    private static boolean numbersRowsFromZero(String head) {
        int[] firsts = TWO_NUMBERS
                .matcher(head)
                .results()
                .mapToInt(row -> Integer.parseInt(row.group(1)))
                .sorted()
                .toArray();
        return firsts.length > 1
                && Arrays.equals(firsts, IntStream.range(0, firsts.length).toArray());
    }

    private static boolean isCountOfUnknown(List<String> names) {
        return names.size() == 2
                && TableColumn.named(names.get(0)).isEmpty()
                && TableColumn.isHeader(List.of("partition", names.get(1)));
    }

    private static boolean tasks(TextRows table, List<String> names, Content content, RunCatalog catalog)
            throws IOException {
        RunBuilder run = new RunBuilder(DumpForm.TABLE, content.source().name());
        TableRows rows = new TableRows(run);
        rows.mayGroupDigitsWithDots = table.mayGroupDigitsWithDots();

        int logs = names.stream().map(TableColumn::named).toList().indexOf(Optional.of(TableColumn.LOGS));
        boolean isPage = names.stream()
                .anyMatch(name -> TableColumn.named(name)
                        .filter(Set.of(TableColumn.SHUFFLE_READ, TableColumn.LAUNCH)::contains)
                        .isPresent());
        StringBuilder around = new StringBuilder();
        List<String> started = new ArrayList<>();
        for (List<TextRows.Line> lines = table.next(); !lines.isEmpty(); lines = table.next()) {
            lines.forEach(line -> rows.learnDecimalMark(names, line.cells(), run.source + ":" + line.number()));
            for (TextRows.Line line : lines) {
                List<String> cells = line.cells();
                if (started.isEmpty()
                        && cells.stream().skip(1).allMatch(String::isEmpty)
                        && (cells.get(0).equals(FENCE)
                                || (isPage && PAGER.matcher(cells.get(0)).matches()))) {
                    around.append(cells.get(0)).append('\n');
                } else if (logs < 0 || joinAroundLinks(started, cells, logs)) {
                    rows.add(names, logs < 0 ? cells : started, run.source + ":" + line.number());
                    started.clear();
                }
            }
        }
        OptionalInt stated = stated(table.title() + "\n" + around);
        table.cut()
                .or(() -> stated.stream()
                        .filter(all -> all > rows.rows())
                        .mapToObj(all -> "it has " + rows.rows() + " of " + all + " tasks")
                        .findFirst())
                .ifPresent(rows::cutShort);
        if (isPage && stated.isEmpty() && PAGE_ROWS.contains(rows.rows())) {
            rows.mayBeOnePage();
        }
        run.cut |= content.wasCut();
        if (rows.rows() > 0) {
            rows.finish(catalog);
        }
        return rows.rows() > 0;
    }

    /** Rejoins a row that a browser broke into lines at the task's log links, and returns whether it is complete. */
    private static boolean joinAroundLinks(List<String> row, List<String> cells, int logs) {
        if (row.isEmpty()) {
            row.addAll(cells);
            return cells.size() > logs + 1;
        }
        while (row.size() <= logs) {
            row.add("");
        }
        List<String> rest = cells.subList(
                cells.get(0).isEmpty() || LOG_LINK.matcher(cells.get(0)).matches() ? 1 : 0, cells.size());
        return row.addAll(rest);
    }

    private static OptionalInt stated(String text) {
        return STATED.matcher(text)
                .results()
                .mapToInt(found -> Integer.parseInt(found.group(1).replace(",", "")))
                .max();
    }

    private static boolean quantiles(TextRows table, RunBuilder run) throws IOException {
        QuantileRows rows = new QuantileRows();
        for (List<TextRows.Line> lines = table.next(); !lines.isEmpty(); lines = table.next()) {
            lines.forEach(line -> rows.add(line.cells(), run.source + ":" + line.number()));
        }
        stated(table.title()).ifPresent(tasks -> run.plannedReducers = tasks);
        return rows.fill(run);
    }

    @Override
    public boolean mayTakeData() {
        return true;
    }
}
