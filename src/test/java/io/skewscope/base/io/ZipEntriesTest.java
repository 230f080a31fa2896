package io.skewscope.base.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skewscope.InFolder;
import io.skewscope.base.error.UserException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ZipEntriesTest extends InFolder {
    private static final int LIMIT = 1024;

    private ZipEntries zip(int size, int statedSize) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            zip.putNextEntry(new ZipEntry("part.parquet"));
            zip.write(new byte[size]);
        }
        ByteBuffer archive = ByteBuffer.wrap(bytes.toByteArray()).order(ByteOrder.LITTLE_ENDIAN);
        int directory = archive.getInt(archive.limit() - ZipEntry.ENDHDR + ZipEntry.ENDOFF);
        archive.putInt(directory + ZipEntry.CENLEN, statedSize);
        try (Content content = Content.perhapsCut(Sources.localFile(write("a.zip", archive.array()), "a.zip"))) {
            return new ZipEntries(content, folder, LIMIT);
        }
    }

    @Test
    void unpacksAFileOfTheLimitWhole() throws IOException {
        try (ZipEntries zip = zip(LIMIT, LIMIT)) {
            assertThat(Path.of(zip.sources().get(0).seekable().orElseThrow())).hasSize(LIMIT);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {LIMIT + 1, 100})
    void refusesALongerFileEachTimeWhateverSizeIsStated(int statedSize) throws IOException {
        try (ZipEntries zip = zip(LIMIT + 1, statedSize)) {
            Source entry = zip.sources().get(0);
            for (int tried = 0; tried < 2; tried++) {
                assertThatThrownBy(entry::seekable)
                        .isInstanceOf(UserException.class)
                        .hasMessage(
                                "a.zip/part.parquet: it is longer than the limit of 1 KiB for a file in a zip. Unpack the archive, and pass the file.");
            }
        }
    }
}
