package io.skewscope.input.parquet;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.SeekableInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the pages of one column of one row group one at a time, whereas the library would hold all of them. A page's
 * bytes stay valid until the next page is read.
 */
final class Pages implements Closeable {
    static final String DAMAGED = "a row group is damaged or cut";

    private final ParquetCodecs.Unpacker codec;
    private final Buffers buffers;

    private final List<byte[]> ofPage = new ArrayList<>();
    private final BoundedInputStream in;
    private long chunkBytes;
    private long valuesLeft;
    private @Nullable PageHeader waiting;

    Pages(InputFile file, ColumnMetaData chunk, ParquetCodecs.Unpacker codec, Buffers buffers) throws IOException {

        this.codec = codec;
        this.buffers = buffers;
        chunkBytes = chunk.total_compressed_size;
        valuesLeft = chunk.num_values;
        if (start(chunk) < 0 || chunkBytes > file.getLength() - start(chunk)) {
            throw new IOException(DAMAGED);
        }
        SeekableInputStream stream = file.newStream();
        stream.seek(start(chunk));
        in = BoundedInputStream.builder()
                .setInputStream(new BufferedInputStream(stream))
                .get();
    }

    /**
     * Returns the offset of the chunk's first page. Some writers give a dictionary offset of 0 to mean no dictionary.
     */
    static long start(ColumnMetaData chunk) {
        return chunk.dictionary_page_offset > 0
                ? Math.min(chunk.dictionary_page_offset, chunk.data_page_offset)
                : chunk.data_page_offset;
    }

    /** Returns the dictionary page, or null if there is none. This must be called before {@link #readPage}. */
    @Nullable
    DictionaryPage readDictionaryPage() throws IOException {
        PageHeader header = header();
        if (header.type != PageType.DICTIONARY_PAGE) {
            waiting = header;
            return null;
        }
        ByteBuffer entries = unpacked(body(header), header.uncompressed_page_size);

        return new DictionaryPage(
                BytesInput.from(entries),
                header.dictionary_page_header.num_values,
                encoding(header.dictionary_page_header.encoding));
    }

    @Nullable
    DataPage readPage() throws IOException {
        buffers.release(ofPage);
        while (valuesLeft > 0) {
            PageHeader header = waiting == null ? header() : waiting;
            waiting = null;
            ByteBuffer body = body(header);
            if (header.type != PageType.INDEX_PAGE) {
                return counted(header.type == PageType.DATA_PAGE ? first(header, body) : second(header, body));
            }
        }
        return null;
    }

    private DataPage counted(DataPage page) throws IOException {
        valuesLeft -= page.getValueCount();
        if (page.getValueCount() < 0 || valuesLeft < 0) {
            throw new IOException(DAMAGED);
        }
        return page;
    }

    private DataPage first(PageHeader header, ByteBuffer body) throws IOException {
        DataPageHeader data = header.data_page_header;
        ByteBuffer page = unpacked(body, header.uncompressed_page_size);
        // The packed bytes are given back at once, for the next column to use.
        buffers.release(ofPage.subList(0, ofPage.size() - 1));
        return new DataPageV1(
                BytesInput.from(page),
                data.num_values,
                header.uncompressed_page_size,
                null,
                encoding(data.repetition_level_encoding),
                encoding(data.definition_level_encoding),
                encoding(data.encoding));
    }

    /** Decodes a version 2 data page, whose levels are never compressed. */
    private DataPage second(PageHeader header, ByteBuffer body) throws IOException {
        DataPageHeaderV2 data = header.data_page_header_v2;
        int levels = data.repetition_levels_byte_length + data.definition_levels_byte_length;
        ByteBuffer values = body.slice(levels, body.remaining() - levels);
        return DataPageV2.uncompressed(
                data.num_rows,
                data.num_nulls,
                data.num_values,
                BytesInput.from(body.slice(0, data.repetition_levels_byte_length)),
                BytesInput.from(body.slice(data.repetition_levels_byte_length, data.definition_levels_byte_length)),
                encoding(data.encoding),
                BytesInput.from(data.is_compressed ? unpacked(values, header.uncompressed_page_size - levels) : values),
                null);
    }

    /**
     * Reads the next page header. It must have the part that its type needs, and its page must lie within the chunk.
     */
    private PageHeader header() throws IOException {
        boolean isFirst = in.getCount() == 0;
        PageHeader header;
        try {
            header = Util.readPageHeader(in);
        } catch (IOException | RuntimeException e) {
            throw new IOException(DAMAGED, e);
        }
        boolean isWhole = switch (header.type) {
            case DATA_PAGE -> header.isSetData_page_header();
            case DATA_PAGE_V2 -> header.isSetData_page_header_v2();
            case DICTIONARY_PAGE -> header.isSetDictionary_page_header() && isFirst;
            case INDEX_PAGE -> true;
        };
        if (header.type == PageType.DICTIONARY_PAGE) {
            // Old writers left this header out of the chunk's size: PARQUET-816.
            chunkBytes += in.getCount();
        }
        if (!isWhole || header.compressed_page_size < 0 || header.compressed_page_size > chunkBytes - in.getCount()) {
            throw new IOException(DAMAGED);
        }
        return header;
    }

    private ByteBuffer body(PageHeader header) throws IOException {
        int size = header.compressed_page_size;
        byte[] body = take(size);
        if (in.readNBytes(body, 0, size) < size || (header.isSetCrc() && header.crc != checksum(body, size))) {
            throw new IOException(DAMAGED);
        }
        return ByteBuffer.wrap(body, 0, size);
    }

    private static int checksum(byte[] body, int size) {
        CRC32 sum = new CRC32();
        sum.update(body, 0, size);
        return (int) sum.getValue();
    }

    private ByteBuffer unpacked(ByteBuffer packed, int size) throws IOException {
        return codec.unpack(packed, size, this::take);
    }

    private byte[] take(int size) {
        byte[] array = buffers.take(size);
        ofPage.add(array);
        return array;
    }

    private static Encoding encoding(org.apache.parquet.format.Encoding stored) {
        return Encoding.valueOf(stored.name());
    }

    @Override
    public void close() throws IOException {
        buffers.release(ofPage);
        in.close();
    }
}
