package io.skewscope.input.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.skewscope.base.error.UserException;
import io.skewscope.base.io.Content;
import io.skewscope.input.row.Chunk;
import io.skewscope.input.text.Chunker;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Reads delimited rows, one chunk at a time. */
final class SeparatedRows implements TextRows {
    private final String name;
    private final Layout layout;
    private final String title;
    private final Chunker chunker;
    private final Chunk chunk = new Chunk();
    private long line;

    SeparatedRows(Content content, Layout layout) throws IOException {
        this.layout = layout;
        name = content.source().name();
        title = new String(content.stream().readNBytes(layout.body().offset()), UTF_8);
        chunker = new Chunker(content.stream(), layout.dialect(), Chunker.CHUNK_BYTES, Chunker.MAX_RECORD_BYTES);
        line = layout.body().line();
    }

    @Override
    public List<String> names() {
        return layout.names();
    }

    @Override
    public String title() {
        return title;
    }

    @Override
    public List<Line> next() throws IOException {
        List<Line> lines = new ArrayList<>();
        while (lines.isEmpty() && chunker.next(chunk)) {
            for (RawRecords records =
                            new RawRecords(new String(chunk.bytes, 0, chunk.length, ISO_8859_1), layout.dialect());
                    records.next();
                    line += RawRecords.lineEnds(records.text())) {
                String record = RawRecords.withoutLineEnd(records.text());
                if (record.indexOf('"') >= 0
                        && (records.end() == chunk.length || RawRecords.lineEnds(record) > 0)
                        && RawRecords.hasUnclosedQuote(record, layout.dialect())) {
                    throw new UserException(name + ":" + line + ": a quote opens here and is not closed. Correct it.");
                }
                List<String> cells = records.decodedCells()
                        .map(cell -> cell.replace('\u00a0', ' ').strip())
                        .toList();
                if (!cells.stream().allMatch(String::isEmpty) && !record.equals(layout.header())) {
                    lines.add(new Line(line, cells));
                }
            }
        }
        return lines;
    }

    @Override
    public boolean mayGroupDigitsWithDots() {
        return !layout.dialect().delimiter().startsWith(",");
    }
}
