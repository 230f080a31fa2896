package io.skewscope.job.proof;

import io.skewscope.key.Key;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.jspecify.annotations.Nullable;

/** The records of the files that a job wrote, which are lines or those of SequenceFiles. None is kept in memory. */
public final class WrittenRecords implements Closeable {
    private static final Pattern BOOKKEEPING =
            Pattern.compile(".*\\.crc|_SUCCESS|_(common_)?metadata|_partition\\.lst");

    private static final Pattern READABLE_FORMAT =
            Pattern.compile("org\\.apache\\.hadoop\\..*\\.(Text|SequenceFile|MapFile)OutputFormat");

    private static final int SNIFFED_BYTES = 4096;

    /**
     * One record, spelled by {@link RowText}.
     *
     * @param key what the record is ordered by
     */
    public record Written(String row, String key) {}

    /** What a record's place among the job's files says about it. */
    public enum Places {
        /** Only which of the job's outputs it is in. */
        OUTPUT,
        /** For a MapFile also its partition, since a lookup opens only the one that the partitioner names. */
        PARTITION_OF_A_MAP_FILE
    }

    private final Iterator<Path> left;
    private final Function<Path, String> nameOf;
    private final Places places;
    private final Configuration job;
    private IOSupplier<@Nullable Written> current = () -> null;
    private Closeable open = () -> {};

    /** Reads the files in the order of their names. The job's configuration loads the classes of their records. */
    public WrittenRecords(List<Path> files, Function<Path, String> nameOf, Places places, Configuration job) {
        left = files.stream().filter(WrittenRecords::holdsRecords).sorted().iterator();
        this.nameOf = nameOf;
        this.places = places;
        this.job = job;
    }

    /** Has the job write its records as text, unless its own format is one of Hadoop's that can be read back. */
    public static void useReadableFormat(JobConf job) {
        String property = job.getUseNewReducer() ? MRJobConfig.OUTPUT_FORMAT_CLASS_ATTR : "mapred.output.format.class";
        if (!READABLE_FORMAT.matcher(job.get(property, "")).matches()) {
            job.unset(property);
        }
    }

    private static boolean holdsRecords(Path file) {
        String name = String.valueOf(file.getFileName());
        return !BOOKKEEPING.matcher(name).matches() && !(name.matches("index|bloom") && isOfMapFile(file));
    }

    private static boolean isOfMapFile(Path file) {
        return Files.exists(file.resolveSibling("data")) && Files.exists(file.resolveSibling("index"));
    }

    /** Returns whether the file is in a binary format that is not read here, such as Parquet. */
    public static boolean isUnreadable(Path file) {
        return holdsRecords(file) && !isSequenceFile(file) && ArrayUtils.contains(head(file), (byte) 0);
    }

    private static boolean isSequenceFile(Path file) {
        return Arrays.equals(Arrays.copyOf(head(file), 4), new byte[] {'S', 'E', 'Q', 6});
    }

    private static byte[] head(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return in.readNBytes(SNIFFED_BYTES);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public @Nullable Written next() throws IOException {
        Written record = current.get();
        while (record == null && left.hasNext()) {
            close();
            start(left.next());
            record = current.get();
        }
        return record;
    }

    /** Names a file without the number of the task that wrote it. The job's main output has no name. */
    private String output(Path file) {
        String name = nameOf.apply(file);
        String output = places == Places.PARTITION_OF_A_MAP_FILE && isOfMapFile(file)
                ? name
                : name.replaceAll("(-[mr])?-\\d{5,}[^/]*", "").replaceAll("\\d+", "N");
        return output.equals("part") ? "" : output + ": ";
    }

    private void start(Path file) throws IOException {
        String output = output(file);
        if (isSequenceFile(file)) {
            RawLocalFileSystem files = new RawLocalFileSystem();
            files.initialize(URI.create("file:///"), job);
            FSDataInputStream in = files.open(new org.apache.hadoop.fs.Path(file.toUri()));
            open = in;
            SequenceFile.Reader reader = new SequenceFile.Reader(
                    job, SequenceFile.Reader.stream(in), SequenceFile.Reader.length(Files.size(file)));
            WritableText keys = new WritableText(reader.getKeyClass(), job);
            WritableText values = new WritableText(reader.getValueClass(), job);
            current = () -> stored(reader, keys, values, output);
        } else {
            InputStream in = new BufferedInputStream(Files.newInputStream(file));
            open = in;
            current = () -> line(in, output);
        }
    }

    private static @Nullable Written stored(
            SequenceFile.Reader reader, WritableText keys, WritableText values, String output) throws IOException {
        DataOutputBuffer key = new DataOutputBuffer();
        SequenceFile.ValueBytes stored = reader.createValueBytes();
        if (reader.nextRaw(key, stored) < 0) {
            return null;
        }
        DataOutputBuffer value = new DataOutputBuffer();
        stored.writeUncompressedBytes(value);
        RowText row = keys.append(new Key(key.getData(), 0, key.getLength()), new RowText().exact(output));
        String order = row.spelled();
        return new Written(
                values.append(new Key(value.getData(), 0, value.getLength()), row.exact("\t"))
                        .spelled(),
                order);
    }

    /** Hadoop's text has a tab after the key. A line without one is taken to be ordered by its first field. */
    private static @Nullable Written line(InputStream in, String output) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        int next = in.read();
        if (next < 0) {
            return null;
        }
        for (; next >= 0 && next != '\n'; next = in.read()) {
            bytes.write(next);
        }
        String line = Key.of(bytes.toByteArray()).toString();
        String row = new RowText().exact(output).withNumbers(line).spelled();
        String key = StringUtils.substringBefore(line, line.contains("\t") ? '\t' : ',');
        return new Written(row, new RowText().exact(output).withNumbers(key).spelled());
    }

    @Override
    public void close() throws IOException {
        open.close();
    }
}
