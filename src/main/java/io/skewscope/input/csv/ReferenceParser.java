package io.skewscope.input.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.base.text.Printable;
import io.skewscope.input.row.Chunk;
import io.skewscope.input.row.RowMapper;
import io.skewscope.key.Key;
import java.util.Iterator;
import java.util.List;

/** Parses delimited text with commons-csv: the reference for the {@link Scanner}, and the reader of irregular text. */
final class ReferenceParser {
    private final DelimitedRows rows;
    private final RowMapper mapper;

    ReferenceParser(DelimitedRows rows, RowMapper mapper) {
        this.rows = rows;
        this.mapper = mapper;
    }

    /** Parses from a record's start to the end of the chunk, and returns the number of the line after the last one. */
    long parse(Chunk chunk, int from, long firstLine) {
        String text = new String(chunk.bytes, from, chunk.length - from, ISO_8859_1);
        long line = firstLine;
        for (RawRecords records = new RawRecords(text, rows.dialect); records.next(); ) {
            String record = RawRecords.withoutLineEnd(records.text());
            int start = from + records.start();
            int lines = 1 + RawRecords.lineEnds(record);
            if ((lines > 1 || records.end() == text.length()) && RawRecords.hasUnclosedQuote(record, rows.dialect)) {
                parseEachLine(record, line);
            } else if (lines > 2 && rows.swallowsRows(chunk.bytes, start, start + record.length())) {
                rows.acceptEachLine(chunk.bytes, start, start + record.length(), line, mapper);
            } else {
                rows.acceptParsed(record, records.cells(), line, mapper);
            }
            line += lines;
        }
        return line;
    }

    /**
     * Parses each line of a record with an unclosed quote separately. The line that opened the quote is a bad row, and
     * the others are rows of their own.
     */
    private void parseEachLine(String swallowed, long firstLine) {
        mapper.sawOpenQuote = true;
        long line = firstLine;
        for (Iterator<String> lines = (swallowed + "\r\n").lines().iterator(); lines.hasNext(); line++) {
            String record = lines.next();
            if (record.indexOf(rows.dialect.quote()) >= 0 && RawRecords.hasUnclosedQuote(record, rows.dialect)) {
                if (rows.acceptUnquoted(record, line, mapper)) {
                    continue;
                }
                mapper.bad(
                        line,
                        Message.of(
                                "a quote opens in %s and is not closed (%s)",
                                Printable.quoted(
                                        Key.of(record.getBytes(ISO_8859_1)).toString()),
                                record.contains("\\\"")
                                        ? Message.of("if Spark wrote it, pass %s '\\'", Setting.ESCAPE)
                                        : Message.of("if quotes are plain text here, pass %s none", Setting.QUOTE)));
            } else {
                RawRecords alone = new RawRecords(record, rows.dialect);
                rows.acceptParsed(record, alone.next() ? alone.cells() : List.of(""), line, mapper);
            }
        }
    }
}
