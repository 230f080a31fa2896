package io.skewscope.input;

import io.skewscope.base.error.UserException;
import io.skewscope.base.io.Content;
import io.skewscope.base.io.Source;
import io.skewscope.input.csv.DelimitedTable;
import io.skewscope.input.csv.Layout;
import io.skewscope.input.csv.LayoutFinder;
import io.skewscope.input.csv.RawRecords;
import io.skewscope.input.json.JsonLinesTable;
import io.skewscope.input.json.JsonShape;
import io.skewscope.input.orc.OrcTable;
import io.skewscope.input.parquet.ParquetFiles;
import io.skewscope.input.parquet.ParquetTable;
import io.skewscope.input.request.InputRequest;
import io.skewscope.input.row.Range;
import io.skewscope.input.row.ReadSummary;
import io.skewscope.input.row.RecordSink;
import io.skewscope.input.row.RowMapper;
import io.skewscope.input.row.Table;
import io.skewscope.input.sequence.SequenceTable;
import io.skewscope.key.KeyFormat;
import io.skewscope.key.KeySchema;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads one range of one file for a map task. A file's ranges together give the same result as the whole file.
 *
 * <p>Text is split at line feeds. If a split falls inside a quoted field, the range before it ends with a quote left
 * open. {@link #sawOpenQuote} then returns true, and the caller must read that file whole instead.
 */
public final class SplitReader {
    private final Source source;
    private final InputRequest request;
    private final Configuration configuration;
    private @Nullable RowMapper mapper;
    private @Nullable KeySchema schema;

    public SplitReader(Source source, InputRequest request, Configuration configuration) {
        this.source = source;
        this.request = request;
        this.configuration = configuration;
    }

    /** Returns whether ranges of the file can be read separately, judging by the start of the file. */
    public boolean isSplittable() {
        try (Content content = Content.whole(source, source.open())) {
            Format format = Format.of(content, request);
            if (!content.isAsStored() || format.splitting() == Format.Splitting.NEVER) {
                return false;
            }
            if (format.splitting() == Format.Splitting.BY_ITS_READER) {
                return true;
            }
            String head = content.head(LayoutFinder.HEAD_BYTES);
            String lines = head.substring(0, head.lastIndexOf('\n') + 1);
            Layout layout = layout(format, content);
            if (!content.isAsStored()
                    || (format == Format.JSON_LINES
                            && !JsonShape.of(head, source, request).isLines())) {
                return false;
            }
            RawRecords records = layout == null ? null : new RawRecords(lines, layout.dialect());
            while (records != null && records.next()) {
                if (RawRecords.lineEnds(records.text()) > 1) {
                    return false;
                }
            }
            return !lines.isEmpty();
        } catch (IOException e) {
            throw UserException.unreadable(source.name(), e);
        }
    }

    /**
     * Reads the range. For the line numbers in messages, {@code linesBefore} counts the lines before the range, without
     * the header.
     */
    public ReadSummary read(Range range, long linesBefore, KeyFormat format, RecordSink sink, Runnable afterBatch) {
        RowMapper only = new RowMapper(request, format, sink);
        mapper = only;
        return new ParallelRead(List.of(source.name()), linesBefore, index -> {
                    try {
                        Table table = open(range);
                        schema = table == null ? null : table.schema();
                        return table;
                    } catch (IOException e) {
                        throw UserException.unreadable(source.name(), e);
                    }
                })
                .run(1, () -> only, afterBatch);
    }

    public boolean sawOpenQuote() {
        return mapper != null && mapper.sawOpenQuote;
    }

    /** Returns the schema of the range that was read, or null if the file is empty. */
    public @Nullable KeySchema schema() {
        return schema;
    }

    private @Nullable Table open(Range range) throws IOException {

        Content content = Content.whole(source, source.open());

        Format format = Format.of(content, request);
        if (format == Format.PARQUET) {
            return ParquetTable.open(
                    source, ParquetFiles.at(content.seekable("Parquet"), configuration), request, range);
        }
        if (format == Format.ORC) {
            return OrcTable.open(source, content.seekable("ORC"), configuration, request, range);
        }
        if (format == Format.SEQUENCE_FILE) {
            return SequenceTable.open(
                    source, content.seekable("a SequenceFile"), request.selection(), configuration, range);
        }
        if (range.start() == 0 && range.end() >= source.size()) {
            return format.open(content, request, Map.of());
        }
        Layout layout;
        try (content) {
            layout = layout(format, content);
        }
        Content part = Content.plain(
                source,
                lines(
                        range,
                        content.markBytes()
                                + (layout == null ? 0 : layout.body().offset())));
        if (format == Format.JSON_LINES) {
            return new JsonLinesTable(part, JsonShape.LINES, request);
        }
        return layout == null ? format.open(part, request, Map.of()) : new DelimitedTable(part, layout, request);
    }

    private @Nullable Layout layout(Format format, Content content) throws IOException {
        return format == Format.DELIMITED ? LayoutFinder.of(content, request).orElse(null) : null;
    }

    /** Returns a stream of the body's lines that start in the range. */
    private InputStream lines(Range range, long bodyStart) throws IOException {
        FSDataInputStream in = (FSDataInputStream) source.open();
        long start = lineStart(in, range.start(), bodyStart);
        long end = lineStart(in, range.end(), bodyStart);
        in.seek(start);
        return BoundedInputStream.builder()
                .setInputStream(in)
                .setMaxCount(end - start)
                .get();
    }

    private long lineStart(FSDataInputStream in, long from, long bodyStart) throws IOException {
        if (from <= bodyStart || from >= source.size()) {
            return Math.min(source.size(), Math.max(from, bodyStart));
        }
        in.seek(from - 1);
        InputStream buffered = new BufferedInputStream(in);
        long position = from - 1;
        for (int next = buffered.read(); next >= 0; next = buffered.read()) {
            position++;
            if (next == '\n') {
                break;
            }
        }
        return position;
    }
}
