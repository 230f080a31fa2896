package io.skewscope.report.html;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.samskivert.mustache.Mustache;
import io.skewscope.base.text.Labels;
import io.skewscope.report.chart.Figure;
import io.skewscope.report.page.Page;
import io.skewscope.report.page.Table;
import io.skewscope.report.words.Headline;
import java.io.IOException;
import java.io.StringReader;
import java.io.Writer;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;

/** Renders a page as HTML, through a template that escapes everything that it is given. */
public final class HtmlReport {
    /** A longer table starts folded. */
    private static final int OPEN_ROWS = 12;

    private record Document(
            String title,
            String tone,
            Headline headline,
            Page page,
            List<String> warnings,
            List<Figure> figures,
            List<Grid> grids) {}

    private record Grid(Table table, boolean open, boolean hasRows, boolean hasNotes) {
        Grid(Table table) {
            this(
                    table,
                    table.rows.size() + table.lines.size() <= OPEN_ROWS,
                    !table.rows.isEmpty(),
                    table.rows.stream().anyMatch(row -> !row.note().isEmpty()));
        }
    }

    private HtmlReport() {}

    /** The page must have a headline. A command whose page has none rejects HTML before it starts. */
    public static void write(Page page, List<String> warnings, Writer out) throws IOException {
        Headline headline = requireNonNull(page.headline);
        List<Grid> grids = Stream.concat(
                        Stream.ofNullable(page.mainTable).map(table -> table.apply(Integer.MAX_VALUE)),
                        page.tables.stream())
                .filter(table -> !table.isEmpty())
                .map(Grid::new)
                .toList();
        Mustache.TemplateLoader parts =
                name -> new StringReader(IOUtils.resourceToString("/io/skewscope/report/html/" + name, UTF_8));
        Mustache.compiler()
                .emptyStringIsFalse(true)
                .withLoader(parts)
                .loadTemplate("page.mustache")
                .execute(
                        new Document(
                                (page.subject.isEmpty() ? "Skewscope" : page.subject) + ": "
                                        + headline.label().toLowerCase(Locale.ROOT),
                                Labels.of(headline.tone()),
                                headline,
                                page,
                                warnings,
                                page.figures.get(),
                                grids),
                        out);
    }
}
