package io.skewscope.input.sequence;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.io.Content;
import io.skewscope.base.io.HadoopFiles;
import io.skewscope.base.io.SequenceFiles;
import io.skewscope.base.io.Source;
import io.skewscope.base.text.Printable;
import io.skewscope.input.request.Selection;
import io.skewscope.input.row.Chunk;
import io.skewscope.input.row.Range;
import io.skewscope.input.row.RowMapper;
import io.skewscope.input.row.Table;
import io.skewscope.input.text.Chunker;
import io.skewscope.key.KeySchema;
import java.io.EOFException;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongFunction;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.SequenceFile;
import org.jspecify.annotations.Nullable;

/** A SequenceFile, whose keys are the job's and whose values have their real serialized size. */
public final class SequenceTable implements Table {
    private static final int BATCH_RECORDS = 1 << 13;

    private final String name;
    private final SequenceFile.Reader reader;
    private final StoredWritable keyType;
    private final @Nullable StoredWritable valueType;
    private final SequenceFile.ValueBytes value;
    private final long end;
    private final long size;
    private boolean ended;

    private SequenceTable(Source source, SequenceFile.Reader reader, StoredWritable keyType, long end) {
        this.reader = reader;
        this.keyType = keyType;
        this.end = end;
        name = source.name();
        size = source.size();
        valueType = StoredWritable.ofClass(reader.getValueClassName()).orElse(null);
        value = reader.createValueBytes();
    }

    public static Table open(Content content, Selection selection, Map<String, String> properties) throws IOException {
        return open(
                content.source(),
                content.seekable("a SequenceFile"),
                selection,
                HadoopFiles.configuration(properties),
                Range.ALL);
    }

    /** Opens the records from the first sync mark in the range to the first sync mark after the range. */
    public static Table open(Source source, URI location, Selection selection, Configuration configuration, Range range)
            throws IOException {
        if (selection.columns().size() > selection.keys().size()
                || !selection.keys().stream().allMatch(key -> key.matches("(?i)key|1"))
                || selection.keys().size() > 1) {
            throw new UserException(
                    "%s: a SequenceFile has its own keys and values, and no columns. Leave out %s, %s, %s and %s.",
                    source.name(), Setting.KEY, Setting.VALUE, Setting.COUNT, Setting.BYTES);
        }
        SequenceFile.Reader reader = SequenceFiles.open(source.name(), location, configuration);
        Optional<StoredWritable> type = StoredWritable.ofClass(reader.getKeyClassName());
        if (type.isEmpty()) {
            reader.close();
            throw new UserException(
                    source.name() + ": its key class " + Printable.escaped(reader.getKeyClassName()) + " is not read;"
                            + " Text, BytesWritable and the number Writables are. Print it with `hdfs dfs -text`"
                            + " and pipe that in.");
        }
        if (range.start() > reader.getPosition()) {
            reader.sync(range.start());
        }
        SequenceTable table = new SequenceTable(source, reader, type.get(), range.end());
        table.ended = range.start() > 0 && reader.getPosition() >= range.end();
        return table;
    }

    @Override
    public KeySchema schema() {
        return new KeySchema(List.of("key"), List.of(keyType.typeName()), List.of(), false);
    }

    @Override
    public @Nullable Batch next(Chunk buffer) throws IOException {
        DataOutputBuffer bytes = new DataOutputBuffer();
        int[] ends = new int[2 * BATCH_RECORDS + 1];
        int count = 0;
        while (count < BATCH_RECORDS && bytes.getLength() < Chunker.CHUNK_BYTES && readKey(bytes)) {
            ends[2 * count + 1] = bytes.getLength();
            value.writeUncompressedBytes(bytes);
            ends[2 * ++count] = bytes.getLength();
        }
        int records = count;
        return records == 0 ? null : mapper -> map(bytes.getData(), ends, records, mapper);
    }

    private boolean readKey(DataOutputBuffer bytes) throws IOException {
        if (ended) {
            return false;
        }
        long position = reader.getPosition();
        try {
            ended = reader.nextRaw(bytes, value) < 0;
        } catch (RuntimeException e) {
            throw new IOException("a record is damaged", e);
        }
        if (ended && position < size) {
            throw new EOFException();
        }
        ended |= position >= end && reader.syncSeen();
        return !ended;
    }

    private long map(byte[] bytes, int[] ends, int records, RowMapper mapper) throws IOException {
        DataInputBuffer in = new DataInputBuffer();
        for (int record = 0; record < records; record++) {
            int start = ends[2 * record];
            int keyEnd = ends[2 * record + 1];
            int valueSize = ends[2 * record + 2] - keyEnd;
            in.reset(bytes, start, keyEnd - start);
            mapper.row.set(0, keyType.spell(in));
            in.reset(bytes, keyEnd, valueSize);
            mapper.row.set(mapper.row.whole, valueType != null && mapper.readsValues() ? valueType.spell(in) : null);
            mapper.mapCounted(record, 1, RowMapper.withLength(valueSize));
        }
        mapper.addDataBytes(ends[2 * records]);
        return records;
    }

    @Override
    public LongFunction<String> places() {
        String file = name;
        return before -> file + ", record " + (before + 1);
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }
}
