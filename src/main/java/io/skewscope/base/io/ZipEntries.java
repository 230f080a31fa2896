package io.skewscope.base.io;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** The files in a zip archive, which can be read until this object is closed. */
public final class ZipEntries implements Closeable {
    private static final long MOST_COPIED_BYTES = 16L << 30;

    private final String name;
    private final @Nullable ScratchFolder copy;
    private final ZipFile zip;

    /** Opens the archive. A zip is read from its end, so one that is not a local file is copied first. */
    public ZipEntries(Content content, Path tempDir) throws IOException {
        name = content.source().name();
        Optional<File> local = content.source()
                .location()
                .filter(location -> location.getScheme().equals("file") && content.isAsStored())
                .map(location -> new File(location.getPath()));
        copy = local.isPresent() ? null : new ScratchFolder(tempDir);
        try {
            if (copy != null) {
                content.limitTo(MOST_COPIED_BYTES);
                Files.copy(content.stream(), copy.path().resolve("zip"));
            }
            zip = new ZipFile(
                    copy == null
                            ? local.orElseThrow()
                            : copy.path().resolve("zip").toFile());
        } catch (IOException | RuntimeException e) {
            Optional.ofNullable(copy).ifPresent(ScratchFolder::close);
            throw e;
        }
    }

    public boolean isWorkbook() {
        return zip.getEntry("[Content_Types].xml") != null;
    }

    public List<Source> sources() {
        return zip.stream()
                .filter(entry -> !entry.isDirectory())
                .<Source>map(Entry::new)
                .filter(entry -> !Sources.isHidden(entry.fileName()))
                .toList();
    }

    public final class Entry implements Source {
        private final ZipEntry entry;

        Entry(ZipEntry entry) {
            this.entry = entry;
        }

        @Override
        public String name() {
            return name + "/" + entry.getName();
        }

        @Override
        public long size() {
            return entry.getSize();
        }

        @Override
        public InputStream open() throws IOException {
            return zip.getInputStream(entry);
        }

        @Override
        public Optional<URI> location() {
            return Optional.empty();
        }

        @Override
        public Optional<Source> sibling(String fileName) {
            return Optional.ofNullable(zip.getEntry(entry.getName().replaceFirst("[^/]*$", "") + fileName))
                    .map(Entry::new);
        }
    }

    @Override
    public void close() throws IOException {
        try (zip) {
            Optional.ofNullable(copy).ifPresent(ScratchFolder::close);
        }
    }
}
