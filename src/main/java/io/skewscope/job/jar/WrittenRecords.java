package io.skewscope.job.jar;

import static java.util.Objects.requireNonNull;

import io.skewscope.base.error.Message;
import io.skewscope.base.io.FileTrees;
import io.skewscope.base.text.Figures;
import io.skewscope.base.text.Printable;
import io.skewscope.job.Proof;
import io.skewscope.key.Cells;
import io.skewscope.key.Key;
import io.skewscope.key.count.BlockStore;
import io.skewscope.key.count.KeyCounter;
import io.skewscope.key.count.KeyCounts;
import io.skewscope.key.count.Tally;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.SequenceFile;
import org.jspecify.annotations.Nullable;

/** The records in a job's output folder, which are lines of text or those of SequenceFiles. None is kept in memory. */
final class WrittenRecords {
    private static final int SHOWN_COLUMNS = 120;

    /** A record, as the name of its output, its key and its value. Hadoop's text has a tab between the last two. */
    private record Written(String output, Key key, Key value) {
        Key packed() {
            return Cells.pack(List.of(Key.of(output), key, value));
        }

        static Written of(Key packed) {
            List<@Nullable Key> cells = Cells.unpack(packed);
            return new Written(
                    requireNonNull(cells.get(0)).text(),
                    requireNonNull(cells.get(1)).copy(),
                    requireNonNull(cells.get(2)).copy());
        }

        String shown() {
            return Printable.quoted(key.toString() + value, SHOWN_COLUMNS)
                    + (output.equals("part") ? "" : " of " + Printable.escaped(output));
        }
    }

    private final Path folder;
    private final List<Path> files;

    WrittenRecords(Path folder) throws IOException {
        this.folder = folder;
        files = FileTrees.files(folder).stream()
                .filter(file -> !String.valueOf(file.getFileName()).matches("[._].*"))
                .sorted()
                .toList();
    }

    long records() throws IOException {
        try (Cursor all = new Cursor()) {
            long records = 0;
            while (all.next() != null) {
                records++;
            }
            return records;
        }
    }

    /** Compares the two as multisets, in a counter that spills. {@code where} says which run the other is of. */
    Optional<Message> firstDifference(WrittenRecords other, String where, BlockStore store) throws IOException {
        KeyCounter counter = new KeyCounter(store);
        Tally tally = counter.newTally();
        // A record's count is of both runs, and its "value bytes" count those of the other run.
        for (int run = 0; run < 2; run++) {
            try (Cursor all = (run == 0 ? this : other).new Cursor()) {
                for (Written record = all.next(); record != null; record = all.next()) {
                    tally.add(record.packed(), 1, run);
                }
            }
        }
        record Miscount(Key packed, long own, long others) {}
        AtomicReference<@Nullable Miscount> first = new AtomicReference<>();
        try (KeyCounts counts = counter.finish()) {
            counts.forEach((packed, both, others) -> {
                Miscount known = first.get();
                boolean isLost = both > 2 * others;
                // A record that is lost says more than one that is new, so those come first.
                if (both != 2 * others
                        && (known == null
                                || (isLost == known.own > known.others
                                        ? packed.compareTo(known.packed) < 0
                                        : isLost))) {
                    first.set(new Miscount(packed.copy(), both - others, others));
                }
            });
        }
        return Optional.ofNullable(first.get())
                .map(found -> Proof.miscount(Written.of(found.packed).shown(), found.own, found.others, where));
    }

    /** Compares the order of the keys. A key's own records may come in any order, as they may in Hadoop. */
    Optional<Message> firstOutOfOrder(WrittenRecords other, String where) throws IOException {
        try (Cursor own = new Cursor();
                Cursor others = other.new Cursor()) {
            long place = 1;
            for (Written record = own.next(); record != null; record = own.next(), place++) {
                Written instead = requireNonNull(others.next());
                if (!record.key.equals(instead.key)) {
                    return Optional.of(Message.of(
                            "Record %s is %s as the job is, and %s %s.",
                            Figures.exact(place), record.shown(), instead.shown(), where));
                }
            }
            return Optional.empty();
        }
    }

    /** Reads the files one after another, in the order of their names. */
    private final class Cursor implements Closeable {
        private final Iterator<Path> left = files.iterator();
        private IOSupplier<@Nullable Written> current = () -> null;
        private Closeable open = () -> {};

        @Nullable
        Written next() throws IOException {
            Written record = current.get();
            while (record == null && left.hasNext()) {
                close();
                start(left.next());
                record = current.get();
            }
            return record;
        }

        private void start(Path file) throws IOException {
            String output = folder.relativize(file).toString().replaceFirst("(-[mr])?-\\d{5,}.*", "");
            BufferedInputStream in = new BufferedInputStream(Files.newInputStream(file));
            open = in;
            in.mark(4);
            boolean isSequenceFile = Arrays.equals(in.readNBytes(4), new byte[] {'S', 'E', 'Q', 6});
            in.reset();
            if (isSequenceFile) {
                in.close();
                SequenceFile.Reader reader = new SequenceFile.Reader(
                        new Configuration(), SequenceFile.Reader.file(new org.apache.hadoop.fs.Path(file.toUri())));
                open = reader;
                current = () -> raw(reader, output);
            } else {
                current = () -> line(in, output);
            }
        }

        @Override
        public void close() throws IOException {
            open.close();
        }
    }

    private static @Nullable Written raw(SequenceFile.Reader reader, String output) throws IOException {
        DataOutputBuffer key = new DataOutputBuffer();
        SequenceFile.ValueBytes stored = reader.createValueBytes();
        if (reader.nextRaw(key, stored) < 0) {
            return null;
        }
        DataOutputBuffer value = new DataOutputBuffer();
        stored.writeUncompressedBytes(value);
        return new Written(
                output, new Key(key.getData(), 0, key.getLength()), new Key(value.getData(), 0, value.getLength()));
    }

    private static @Nullable Written line(InputStream in, String output) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        int next = in.read();
        if (next < 0) {
            return null;
        }
        for (; next >= 0 && next != '\n'; next = in.read()) {
            bytes.write(next);
        }
        byte[] line = bytes.toByteArray();
        int tab = ArrayUtils.indexOf(line, (byte) '\t');
        int end = tab < 0 ? line.length : tab;
        return new Written(output, new Key(line, 0, end), new Key(line, end, line.length - end));
    }
}
