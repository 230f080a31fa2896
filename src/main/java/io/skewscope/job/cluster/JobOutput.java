package io.skewscope.job.cluster;

import io.skewscope.base.io.Serialized;
import io.skewscope.key.Key;
import io.skewscope.key.KeyVisitor;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.SequenceFile;

/** Merges the reducers' sorted files, which give first the maps' reports and then every key in order. */
public final class JobOutput<R> implements Closeable {
    private static final class Part {
        final SequenceFile.Reader reader;
        final BytesWritable key = new BytesWritable();
        final Sums sums = new Sums();

        final long start;

        Part(SequenceFile.Reader reader) throws IOException {
            this.reader = reader;
            start = reader.getPosition();
        }

        Key untagged() {
            return new Key(key.getBytes(), 1, key.getLength() - 1);
        }
    }

    private final List<Part> parts = new ArrayList<>();
    private final PriorityQueue<Part> heads = new PriorityQueue<>(Comparator.comparing(part -> part.key));
    private final List<R> reports = new ArrayList<>();

    private final long distinctKeys;

    JobOutput(FileSystem files, Path folder, Configuration configuration, Class<R> reportType) throws IOException {
        distinctKeys = Arrays.stream(
                        files.listStatus(folder, path -> path.getName().startsWith(SummingReducer.COUNT_FILE)))
                .mapToLong(file -> Long.parseLong(file.getPath().getName().replaceFirst(".*-", "")))
                .sum();
        for (FileStatus file : files.listStatus(folder, path -> path.getName().startsWith("part-"))) {
            Part part = new Part(new SequenceFile.Reader(configuration, SequenceFile.Reader.file(file.getPath())));
            parts.add(part);
            advance(part);
        }
        while (!heads.isEmpty() && heads.element().key.getBytes()[0] == TaggingMapper.REPORT) {
            Part part = heads.remove();
            reports.add(Serialized.read(part.untagged().toBytes(), reportType));
            advance(part);
        }
    }

    private void advance(Part part) throws IOException {
        if (part.reader.next(part.key, part.sums)) {
            heads.add(part);
        }
    }

    long distinctKeys() {
        return distinctKeys;
    }

    public List<R> reports() {
        return reports;
    }

    public void forEachKey(KeyVisitor visitor) throws IOException {
        heads.clear();
        for (Part part : parts) {
            part.reader.seek(part.start);
            advance(part);
        }
        for (Part part = heads.poll(); part != null; part = heads.poll()) {
            if (part.key.getBytes()[0] != TaggingMapper.REPORT) {
                visitor.visit(part.untagged(), part.sums.records, part.sums.valueBytes);
            }
            advance(part);
        }
    }

    @Override
    public void close() throws IOException {
        for (Part part : parts) {
            part.reader.close();
        }
    }
}
