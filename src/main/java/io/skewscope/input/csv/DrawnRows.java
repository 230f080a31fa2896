package io.skewscope.input.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.skewscope.base.error.UserException;
import io.skewscope.base.io.Content;
import io.skewscope.base.text.Figures;
import io.skewscope.base.text.Printable;
import io.skewscope.input.text.Chunker;
import java.io.BufferedReader;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/**
 * Reads the rows of a {@link DrawnTable}. The console's other output is skipped, unless it says that rows are missing.
 */
public final class DrawnRows implements TextRows {
    private static final int BATCH_ROWS = 4096;
    private static final Pattern SHOWS_SOME = Pattern.compile("(?i)(only showing top \\d+ \\w+|\\(\\d+ shown\\))");
    private static final Pattern TOTAL = Pattern.compile("(?i)\\(?(\\d[\\d,]{0,15}) rows?(\\)| selected| in set).*");

    private final DrawnTable box;
    private final String name;
    private final BufferedReader in;
    private final List<String> names;
    private final StringBuilder title = new StringBuilder();
    private long line;
    private long rows;
    private int otherLines;
    private boolean inHeader = true;
    private boolean closed;
    private @Nullable String cut;

    public DrawnRows(DrawnTable box, Content content) {
        this.box = box;
        name = content.source().name();
        names = box.names();
        in = new BufferedReader(new InputStreamReader(new LineLimit(content.stream()), UTF_8));
    }

    /** Fails on a line that is longer than the limit for a record. */
    private static final class LineLimit extends FilterInputStream {
        private long length;

        LineLimit(InputStream in) {
            super(in);
        }

        @Override
        public int read(byte[] into, int offset, int most) throws IOException {
            int read = in.read(into, offset, most);
            for (int at = offset; at < offset + read; at++) {
                length = into[at] == '\n' || into[at] == '\r' ? 0 : length + 1;
            }
            if (length > Chunker.MAX_RECORD_BYTES) {
                throw new IOException("a line is longer than the limit of 32 MiB");
            }
            return read;
        }
    }

    @Override
    public List<String> names() {
        return names;
    }

    @Override
    public String title() {
        return title.toString();
    }

    /** Returns the number of lines that are neither rows nor horizontal rules. */
    public int otherLines() {
        return otherLines;
    }

    @Override
    public List<Line> next() throws IOException {
        List<Line> batch = new ArrayList<>();
        for (String text; batch.size() < BATCH_ROWS && (text = in.readLine()) != null; ) {
            if (line++ > box.headerLine()) {
                take(Strings.CS.removeStart(text.replace('\u00a0', ' '), box.margin()), batch);
            } else if (line + (box.style() == DrawnTable.Style.FRAMED ? 1 : 0) <= box.headerLine() && !text.isBlank()) {
                title.append(text).append('\n');
                otherLines++;
            }
        }
        return batch;
    }

    private void take(String text, List<Line> batch) {
        boolean framed = box.style() == DrawnTable.Style.FRAMED;
        boolean hasBar = framed
                ? DrawnTable.isBar(text.stripLeading(), 0)
                : box.style() == DrawnTable.Style.SPACED || text.contains("|");
        if (text.isBlank()) {
            return;
        }
        if (DrawnTable.isRule(text) && (framed ? !hasBar : inHeader)) {
            closed = !inHeader;
            inHeader = false;
        } else if (!hasBar && (closed || !framed)) {
            remark(text.strip());
        } else if (!(inHeader && framed)) {
            row(text, batch);
        }
    }

    private void row(String text, List<Line> batch) {
        List<String> cells = box.cells(text);
        if (cells.equals(names)) {
            // Beeline draws the header again after each page.
            inHeader = true;
        } else if (closed && text.contains("│")) {
            remark(text);
        } else if (closed) {
            throw new UserException(name + ":" + line + ": another table starts here. Keep one.");
        } else if (cells.stream().allMatch(cell -> cell.matches("·|\\.\\.\\.|…"))) {
            cut = "rows are left out at line " + line;
        } else {
            rows++;
            batch.add(new Line(line, cells));
        }
    }

    private void remark(String text) {
        otherLines++;
        Matcher some = SHOWS_SOME.matcher(text);
        Matcher total = TOTAL.matcher(text);
        if (some.find()) {
            cut = "it says " + Printable.quoted(some.group(), 40);
        } else if (total.matches() && Long.parseLong(total.group(1).replace(",", "")) > rows) {
            cut = "it has " + Figures.exact(rows) + " of " + total.group(1) + " rows";
        }
    }

    @Override
    public Optional<String> cut() {
        return Optional.ofNullable(
                cut == null && box.style() == DrawnTable.Style.FRAMED && !closed ? "its last rule is missing" : cut);
    }
}
