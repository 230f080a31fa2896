package io.skewscope.input.parquet;

import io.skewscope.base.io.Sources;
import io.skewscope.input.request.InputRequest;
import io.skewscope.input.row.Chunk;
import io.skewscope.input.row.RowMapper;
import io.skewscope.input.typed.TypedColumns;
import io.skewscope.input.typed.TypedTable;
import io.skewscope.input.typed.TypedText;
import io.skewscope.key.Key;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.example.DummyRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;

/** The oracle: a file's footer, pages, codecs and values, all as the library reads them. */
final class LibraryTable implements TypedTable {
    private static final ParquetReadOptions OPTIONS =
            ParquetReadOptions.builder().usePageChecksumVerification().build();

    private final ParquetFileReader reader;
    private final TypedColumns<Footer.Field> columns;
    private final List<ParquetColumn> stored;
    private final MessageType schema;
    private final List<String> selected;
    private int nextGroup;

    LibraryTable(Path file, InputRequest request) throws IOException {
        reader = ParquetFileReader.open(new LocalInputFile(file), OPTIONS);
        MessageType all = reader.getFileMetaData().getSchema();
        columns = new TypedColumns<>(
                Sources.localFile(file, "file"), new Footer("file", new LocalInputFile(file)).fields(), request);
        List<Type> types = columns.toRead().stream()
                .map(field -> all.getType(field.name()))
                .toList();
        stored = columns.toRead().stream()
                .map(field -> new ParquetColumn(field, all.getType(field.name()), new TypedText("file", false)))
                .toList();
        schema = new MessageType("m", types);
        selected = request.selection().columns();
        reader.setRequestedSchema(schema);
    }

    @Override
    public TypedColumns<?> typed() {
        return columns;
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
        ColumnReadStoreImpl store = new ColumnReadStoreImpl(
                pages,
                new DummyRecordConverter(schema).getRootConverter(),
                schema,
                reader.getFileMetaData().getCreatedBy());
        List<ColumnReader> readers = stored.stream()
                .map(column -> store.getColumnReader(column.descriptor()))
                .toList();
        for (long line = 0; line < pages.getRowCount(); line++) {
            List<Key> values = IntStream.range(0, stored.size())
                    .mapToObj(at -> next(stored.get(at), readers.get(at)))
                    .toList();
            for (int cell = 0; cell < selected.size(); cell++) {
                mapper.row.set(cell, values.get(schema.getFieldIndex(selected.get(cell))));
            }
            mapper.row.set(mapper.row.whole, null);
            mapper.map(line);
        }
    }

    private static Key next(ParquetColumn column, ColumnReader values) {
        Key value = values.getCurrentDefinitionLevel() < column.descriptor().getMaxDefinitionLevel()
                ? null
                : switch (column.descriptor().getPrimitiveType().getPrimitiveTypeName()) {
                    case INT32 -> column.spell(values.getInteger());
                    case INT64 -> column.spell(values.getLong());
                    case FLOAT -> Key.of(Float.toString(values.getFloat()));
                    case DOUBLE -> Key.of(Double.toString(values.getDouble()));
                    case BOOLEAN -> Key.of(Boolean.toString(values.getBoolean()));
                    default -> column.bytes(values.getBinary());
                };
        values.consume();
        return value;
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }
}
