package io.skewscope.history.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.skewscope.base.error.UserException;
import io.skewscope.base.io.Content;
import io.skewscope.history.read.TaskId;
import io.skewscope.history.run.HadoopCounter;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;

/** Converts a saved web page to the text that a user would copy from it, with a tab between the cells of a row. */
public final class SavedPage {
    private static final int MAX_BYTES = 32 << 20;
    private static final Pattern START = Pattern.compile(
            "(?is)\\s*(<\\?xml[^>]*>\\s*|<!--.*?-->\\s*){0,9}<(!doctype html|html|head|body|table|meta|div)\\b");

    private SavedPage() {}

    public static boolean starts(String head) {
        return START.matcher(head).lookingAt();
    }

    /** Returns the page's table of tasks or of quantiles if it has one, and otherwise the rows of all its tables. */
    public static InputStream asText(Content content) throws IOException {
        byte[] html = content.stream().readNBytes(MAX_BYTES + 1);
        if (html.length > MAX_BYTES) {
            throw new UserException(
                    content.source().name() + ": a web page may take 32 MiB at most. Pass the job's history instead.");
        }
        Document page = Jsoup.parse(new String(html, UTF_8));
        String headings = page.title() + " " + page.select("h1, h2, h3, h4, h5").text();
        Optional<HadoopCounter> counter = Arrays.stream(HadoopCounter.values())
                .filter(each -> headings.contains(each.name()) || headings.contains(each.displayName()))
                .findFirst();
        List<List<List<String>>> tables = page.select("table").stream()
                .map(table -> rows(table, counter))
                .filter(rows -> !rows.isEmpty())
                .toList();
        Optional<List<List<String>>> known = Stream.<Predicate<List<String>>>of(
                        TableColumn::isHeader, QuantileRows::isHeader)
                .flatMap(isHeader -> tables.stream().filter(rows -> rows.size() > 1 && isHeader.test(rows.get(0))))
                .findFirst();
        String title = known.isPresent()
                ? page.select("h4, h5, .dataTables_info").stream()
                        .map(Element::text)
                        .collect(joining("\n"))
                : TaskId.jobIn(headings)
                        .or(() -> TaskId.jobIn(page.text()))
                        .map(id -> "Job: " + id)
                        .orElse("");
        return new ByteArrayInputStream(known.map(List::stream)
                .orElseGet(() -> tables.stream().flatMap(List::stream))
                .map(cells -> String.join("\t", cells).replace('"', '\''))
                .collect(joining("\n", title + "\n", "\n"))
                .getBytes(UTF_8));
    }

    /** Returns a table's cells. A counter's page names it only in the heading, so that name replaces "Value". */
    private static List<List<String>> rows(Element table, Optional<HadoopCounter> counter) {
        return table.select("> tr, > * > tr").stream()
                .filter(row -> row.selectFirst("table") == null)
                .map(row -> row.select("> th, > td").stream()
                        .map(Element::text)
                        .map(text -> text.equals("Value")
                                ? counter.map(HadoopCounter::name).orElse(text)
                                : text)
                        .toList())
                .filter(cells -> !cells.stream().allMatch(String::isEmpty))
                .toList();
    }
}
