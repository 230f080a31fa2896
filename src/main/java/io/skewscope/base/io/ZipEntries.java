package io.skewscope.base.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Optional;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/** The files in a zip archive, which can be read until this object is closed. */
public final class ZipEntries implements Closeable {
    private static final long MOST_COPIED_BYTES = 16L << 30;

    private final String name;
    private final Path tempDir;
    private @Nullable ScratchFolder copy;
    private final ZipFile zip;

    /** Opens the archive. A zip is read from its end, so one that is not a local file is copied first. */
    public ZipEntries(Content content, Path tempDir) throws IOException {
        name = content.source().name();
        this.tempDir = tempDir;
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
                            : copy.path().resolve("zip").toFile(),
                    ISO_8859_1);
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
        private @Nullable Path unpacked;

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

        /** Unpacks the file, which is removed with the archive. */
        @Override
        public Optional<URI> seekable() throws IOException {
            synchronized (ZipEntries.this) {
                if (unpacked == null) {
                    copy = copy == null ? new ScratchFolder(tempDir) : copy;
                    unpacked = Files.createTempFile(copy.path(), "entry", "");
                    try (InputStream in = BoundedInputStream.builder()
                            .setInputStream(open())
                            .setMaxCount(MOST_COPIED_BYTES)
                            .get()) {
                        Files.copy(in, unpacked, StandardCopyOption.REPLACE_EXISTING);
                    }
                }
                return Optional.of(unpacked.toUri());
            }
        }

        @Override
        public boolean hasMarkerAbove(int levels, String folder, String fileGlob) {
            return zip.stream().map(other -> "/" + other.getName()).anyMatch(other -> {
                String parent = FilenameUtils.getFullPath(other);
                String marked = Strings.CS.removeEnd(parent, folder + "/");
                return (folder.equals(".") || parent.endsWith("/" + folder + "/"))
                        && ("/" + entry.getName()).startsWith(marked)
                        && FilenameUtils.wildcardMatch(FilenameUtils.getName(other), fileGlob);
            });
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
