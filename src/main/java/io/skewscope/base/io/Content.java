package io.skewscope.base.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.ZstdInputStream;
import io.skewscope.base.error.UserException;
import io.skewscope.base.text.Figures;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.SequenceInputStream;
import java.net.URI;
import java.nio.charset.Charset;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.commons.io.input.ReaderInputStream;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/** The decompressed bytes of a source. Callers can peek at the start to recognise the format. */
public final class Content implements Closeable {
    private static final int MAGIC_BYTES = 16;
    private static final int PACKED_BUFFER_BYTES = 64 << 10;
    private static final Map<String, String> UNREAD_BY_MAGIC = Map.of(
            "PK\3\4", "an Excel workbook, or a zip archive among other files",
            "\u00d0\u00cf\u0011\u00e0", "an Excel workbook",
            "\u00fd7zXZ", "xz",
            "\4\"M\30", "LZ4",
            "\u0089LZO", "LZO");
    /** These codecs are recognised by file ending, since Hadoop's framings of them have no magic number. */
    private static final Map<String, String> UNREAD_BY_ENDING =
            Map.of(".snappy", "Snappy", ".lz4", "LZ4", ".deflate", "Deflate", ".lzo_deflate", "LZO");

    /** Says how to treat compressed data that ends early. */
    private enum Ending {
        MUST_BE_WHOLE,
        MAY_BE_CUT
    }

    private final Source source;
    private InputStream stream;
    private boolean compressed;
    private boolean transcoded;
    private boolean cut;
    private int markBytes;
    private int linesSkipped;

    private long limit = Long.MAX_VALUE;
    private long unpacked;

    private Content(Source source, InputStream stream) {
        this.source = source;
        this.stream = stream;
    }

    /** Wraps a part of a file that is known to be UTF-8 text, whatever its first bytes look like. */
    public static Content plain(Source source, InputStream part) {
        return new Content(source, part);
    }

    /**
     * Opens data, for which a truncated file is an error. The caller opens the source, so that it can count the stored
     * bytes.
     */
    public static Content whole(Source source, InputStream stored) throws IOException {
        return of(source, stored, Ending.MUST_BE_WHOLE);
    }

    /**
     * Opens a log that may still be being written. The stream ends where decompression fails, and {@link #wasCut} then
     * returns true.
     */
    public static Content perhapsCut(Source source) throws IOException {
        Content content = of(source, source.open(), Ending.MAY_BE_CUT);
        content.stream = BoundedInputStream.builder()
                .setInputStream(content.stream)
                .setAfterRead(content::count)
                .get();
        return content;
    }

    private static Content of(Source source, InputStream stored, Ending ending) throws IOException {
        try {
            Content content = new Content(source, new BufferedInputStream(stored));
            content.unpack(ending);
            if (ending == Ending.MUST_BE_WHOLE || !content.isZip()) {
                content.refuseUnreadFormats();
            }
            return content;
        } catch (IOException | UserException e) {
            stored.close();
            throw e;
        }
    }

    private void unpack(Ending ending) throws IOException {
        String magic = head(MAGIC_BYTES);
        AtomicBoolean ranOut = new AtomicBoolean();
        InputStream packed = new BufferedInputStream(stream, PACKED_BUFFER_BYTES);
        InputStream unpacked = decompressed(
                magic,
                ending == Ending.MUST_BE_WHOLE
                        ? packed
                        : BoundedInputStream.builder()
                                .setInputStream(packed)
                                .setAfterRead(bytes -> ranOut.compareAndSet(false, bytes < 0))
                                .get());
        if (unpacked != null) {
            compressed = true;
            stream = ending == Ending.MAY_BE_CUT ? untilCut(unpacked, ranOut) : unpacked;
        }
    }

    /** A failure is a cut only if the codec asked for more bytes than the file has. Any other is an error. */
    private InputStream untilCut(InputStream unpacked, AtomicBoolean ranOut) {
        return new BufferedInputStream(new FilterInputStream(unpacked) {
            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                try {
                    return cut ? -1 : in.read(into, offset, length);
                } catch (IOException e) {
                    if (!ranOut.get()) {
                        throw new IOException(
                                "it is damaged, or its storage failed (" + UserException.reason(e) + ")", e);
                    }
                    cut = true;
                    return -1;
                }
            }
        });
    }

    /**
     * Returns a decompressing stream, or null if the magic number is no codec's. It also reads concatenated streams, as
     * {@code cat a.gz b.gz} and pbzip2 make them.
     */
    private static @Nullable InputStream decompressed(String magic, InputStream stored) throws IOException {
        if (magic.startsWith("\u001f\u008b")) {
            return GzipCompressorInputStream.builder()
                    .setInputStream(stored)
                    .setDecompressConcatenated(true)
                    .get();
        }
        if (magic.startsWith("BZh") && (magic.startsWith("1AY&SY", 4) || magic.startsWith("\u0017rE8P", 4))) {
            return new BZip2CompressorInputStream(stored, true);
        }
        if (magic.startsWith("(\u00b5/\u00fd") || magic.startsWith("P*M\30")) {
            return new ZstdInputStream(stored);
        }
        return Stream.of("LZ4Block", "\u0082SNAPPY", "ZV\0", "ZV\1").anyMatch(magic::startsWith)
                ? new SparkCodecs(magic, stored)
                : null;
    }

    private void refuseUnreadFormats() throws IOException {
        String magic = head(MAGIC_BYTES);
        boolean container = Strings.CS.startsWithAny(magic, "PAR1", "SEQ", "ORC", "Obj\1");
        Optional<String> format = Stream.concat(
                        UNREAD_BY_MAGIC.entrySet().stream().filter(known -> magic.startsWith(known.getKey())),
                        UNREAD_BY_ENDING.entrySet().stream()
                                .filter(known -> !container
                                        && !compressed
                                        && source.name().endsWith(known.getKey())))
                .map(Map.Entry::getValue)
                .findFirst();
        if (format.isPresent()) {
            throw new UserException(source.name() + ": this is " + format.get()
                    + ", which is not read. Unpack or export it as text, plain or with gzip, bzip2 or zstd"
                    + ". `hdfs dfs -text FILE` unpacks Hadoop's codecs.");
        }
    }

    public Source source() {
        return source;
    }

    public InputStream stream() {
        return stream;
    }

    /** Whether the compressed data ended early or was damaged. The codecs do not tell these apart. */
    public boolean wasCut() {
        return cut;
    }

    /** Returns whether the content is a zip archive, which only {@link #perhapsCut} accepts. */
    public boolean isZip() throws IOException {
        return head(4).equals("PK\3\4");
    }

    /**
     * Limits the decompressed bytes read from a log, which may never end. It applies only after {@link #perhapsCut}.
     */
    public void limitTo(long bytes) {
        limit = bytes;
    }

    private void count(int bytes) {
        unpacked += Math.max(0, bytes);
        if (unpacked > limit) {
            throw new UserException(
                    source.name() + ": it is longer than the limit of " + Figures.binarySize((double) limit)
                            + " for a dump of its form. Check that it is one job's, and that it ends.");
        }
    }

    /** Returns whether offsets in the stream equal offsets in the stored file, apart from a BOM. */
    public boolean isAsStored() {
        return !compressed && !transcoded;
    }

    /** Closes this content and returns the file's location, for a format whose reader must seek. */
    public URI seekable(String format) throws IOException {
        close();
        return (isAsStored() ? source.seekable() : Optional.<URI>empty())
                .orElseThrow(() -> new UserException(source.name() + ": " + format
                        + " can't be read from a pipe or from inside gzip, bzip2 or zstd. Save it as a plain file."));
    }

    /** Returns the next bytes without consuming them. */
    public byte[] peek(int length) throws IOException {
        byte[] bytes = stream.readNBytes(length);
        stream = new SequenceInputStream(new ByteArrayInputStream(bytes), stream);
        return bytes;
    }

    /** Returns what {@link #peek} does with one char for each byte, so that a pattern finds offsets in the stream. */
    public String head(int length) throws IOException {
        return new String(peek(length), ISO_8859_1);
    }

    /** Converts the rest of the stream to UTF-8 without a BOM. A BOM takes precedence over the declared encoding. */
    public void decode(Charset declared) throws IOException {
        BOMInputStream unmarked = BOMInputStream.builder()
                .setInputStream(stream)
                .setByteOrderMarks(
                        ByteOrderMark.UTF_8,
                        ByteOrderMark.UTF_16LE,
                        ByteOrderMark.UTF_16BE,
                        ByteOrderMark.UTF_32LE,
                        ByteOrderMark.UTF_32BE)
                .get();
        markBytes = unmarked.hasBOM() ? unmarked.getBOM().length() : 0;
        Charset charset = unmarked.hasBOM() ? Charset.forName(unmarked.getBOMCharsetName()) : declared;
        transcoded = !charset.equals(UTF_8);
        stream = transcoded
                ? ReaderInputStream.builder()
                        .setReader(new InputStreamReader(unmarked, charset.newDecoder()))
                        .setCharset(UTF_8)
                        .get()
                : unmarked;
    }

    /** Passes over the lines at the start of a text, which are so many bytes. */
    public void skipLines(int bytes) throws IOException {
        linesSkipped +=
                ArrayUtils.indexesOf(stream.readNBytes(bytes), (byte) '\n').cardinality();
    }

    /** Returns the place of a line that is numbered from where the stream started for its reader. */
    public String place(long line) {
        return source.name() + ":" + (linesSkipped + line);
    }

    /** The length of the byte order mark that {@link #decode} took off. */
    public int markBytes() {
        return markBytes;
    }

    /** Passes the rest of the stream through the filter. */
    public void transcode(UnaryOperator<InputStream> filter) {
        stream = filter.apply(stream);
        transcoded = true;
    }

    @Override
    public void close() throws IOException {
        stream.close();
    }
}
