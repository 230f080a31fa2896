package io.skewscope.input.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.skewscope.base.io.Content;
import io.skewscope.input.request.TextOptions;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A table that a user typed, exported or pasted, read once with the same tolerance as data. Empty rows are left out.
 */
public interface TextRows {
    record Line(long number, List<String> cells) {}

    List<String> names();

    /** Returns the text above the header. */
    String title();

    /** Returns whether 1.200 can mean twelve hundred. If commas separate the fields, a dot is the decimal mark. */
    default boolean mayGroupDigitsWithDots() {
        return true;
    }

    /** Returns the next few rows, or an empty list at the end. */
    List<Line> next() throws IOException;

    /** Returns the reason why the table is known to be incomplete, if it is. Call this after the last row. */
    default Optional<String> cut() {
        return Optional.empty();
    }

    /** Returns the table whose header passes the test, if the decoded content has one. */
    static Optional<TextRows> find(Content content, Predicate<List<String>> isHeader) throws IOException {
        String head = new String(content.peek(LayoutFinder.HEAD_BYTES), UTF_8);
        Optional<TextRows> box = DrawnTable.in(head, isHeader).map(found -> new DrawnRows(found, content));
        if (box.isPresent()) {
            return box;
        }
        Layout layout = new LayoutFinder(content, TextOptions.DEFAULT.with(TextOptions.Flag.HEADER), 1)
                .byNames(isHeader)
                .filter(found -> !found.dialect().delimiter().equals(" "))
                .orElse(null);
        if (layout == null) {
            return DrawnTable.spaced(head, isHeader).map(found -> new DrawnRows(found, content));
        }
        return Optional.of(new SeparatedRows(content, layout));
    }
}
