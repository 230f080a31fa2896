package io.skewscope.input.parquet;

import io.skewscope.input.request.Selection;
import io.skewscope.input.row.Chunk;
import io.skewscope.input.row.RowMapper;
import io.skewscope.input.row.Table;
import io.skewscope.input.typed.TypedColumns;
import io.skewscope.input.typed.TypedText;
import io.skewscope.key.Key;
import io.skewscope.key.KeySchema;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.LongFunction;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;

/** The oracle: a file's footer, pages, codecs and values, all as the library reads them. */
final class LibraryTable implements Table {
    private static final ParquetReadOptions OPTIONS =
            ParquetReadOptions.builder().usePageChecksumVerification().build();

    private final ParquetFileReader reader;
    private final TypedColumns columns;
    private final List<ParquetColumn> stored;
    private int nextGroup;

    LibraryTable(Path file, Selection selection) throws IOException {
        reader = ParquetFileReader.open(new LocalInputFile(file), OPTIONS);
        MessageType all = reader.getFileMetaData().getSchema();
        columns = new TypedColumns(
                "file",
                file.toUri(),
                all.getFields().stream().map(Type::getName).toList(),
                selection);
        List<Type> types = columns.toRead().stream().map(all::getType).toList();
        stored = types.stream()
                .map(type -> new ParquetColumn(type, new TypedText("file", false)))
                .toList();
        reader.setRequestedSchema(new MessageType("m", types));
    }

    @Override
    public KeySchema schema() {
        return columns.schema(stored.stream().map(ParquetColumn::sqlType).toList());
    }

    @Override
    public Batch next(Chunk buffer) {
        if (nextGroup == reader.getRowGroups().size()) {
            return null;
        }
        BlockMetaData group = reader.getRowGroups().get(nextGroup++);
        return mapper -> {
            try (PageReadStore pages = reader.readNextRowGroup()) {
                map(pages, mapper);
            } catch (RowMapper.Stop e) {
                throw e;
            } catch (RuntimeException e) {
                throw new IOException("it is damaged", e);
            }
            mapper.addDataBytes(group.getCompressedSize());
            return group.getRowCount();
        };
    }

    private void map(PageReadStore pages, RowMapper mapper) {
        TypedColumns.RowMaker rows = columns.into(mapper);
        List<ParquetColumn.Cursor> cursors = stored.stream()
                .map(column -> column.cursor(
                        pages.getPageReader(column.descriptor()),
                        reader.getFileMetaData().getCreatedBy()))
                .toList();
        for (long line = 0; line < pages.getRowCount(); line++) {
            rows.map(cursors.stream().map(ParquetColumn.Cursor::next).toArray(Key[]::new), line);
        }
    }

    @Override
    public LongFunction<String> places() {
        return TypedColumns.places("file");
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }
}
