package io.skewscope.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.schema.MessageType;

/** Reads one column of a file with the format's own library, and counts nothing. It is the peer of our own readers. */
public final class LibraryReader {
    private static final String COLUMN = "customer";

    private LibraryReader() {}

    public static void main(String[] words) throws IOException {
        Path file = Path.of(words[0]);
        System.out.println(
                words[0].endsWith(".csv") ? csv(file) : words[0].endsWith(".jsonl") ? json(file) : parquet(file));
    }

    private static long csv(Path file) throws IOException {
        try (CSVParser rows = CSVParser.parse(
                file, UTF_8, CSVFormat.RFC4180.builder().setHeader().get())) {
            int at = rows.getHeaderNames().indexOf(COLUMN);
            return rows.stream().mapToLong(row -> row.get(at).length()).sum();
        }
    }

    private static long json(Path file) throws IOException {
        long length = 0;
        try (JsonParser json = new JsonFactory().createParser(file.toFile())) {
            while (json.nextToken() != null) {
                if (json.currentToken() == JsonToken.VALUE_STRING
                        && json.currentName().equals(COLUMN)) {
                    length += json.getTextLength();
                }
            }
        }
        return length;
    }

    private static long parquet(Path file) throws IOException {
        long length = 0;
        try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(file))) {
            MessageType only =
                    new MessageType("only", reader.getFileMetaData().getSchema().getType(COLUMN));
            reader.setRequestedSchema(only);
            for (PageReadStore group = reader.readNextRowGroup(); group != null; group = reader.readNextRowGroup()) {
                ColumnReader values = new ColumnReadStoreImpl(
                                group, new GroupRecordConverter(only).getRootConverter(), only, null)
                        .getColumnReader(only.getColumns().get(0));
                for (long row = 0; row < group.getRowCount(); row++, values.consume()) {
                    length += values.getBinary().length();
                }
            }
        }
        return length;
    }
}
