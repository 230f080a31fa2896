package io.skewscope.base.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.skewscope.base.error.UserException;
import io.skewscope.base.text.Figures;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/** The files in a zip archive, which can be read until this object is closed. */
public final class ZipEntries implements Closeable {
    private static final long MOST_COPIED_BYTES = 16L << 30;

    private final String name;
    private final Path tempDir;
    private final long mostCopiedBytes;
    private @Nullable ScratchFolder copy;
    private final ZipFile zip;

    /** Opens the archive. A zip is read from its end, so one that is not a local file is copied first. */
    public ZipEntries(Content content, Path tempDir) throws IOException {
        this(content, tempDir, MOST_COPIED_BYTES);
    }

    ZipEntries(Content content, Path tempDir, long mostCopiedBytes) throws IOException {
        name = content.source().name();
        this.mostCopiedBytes = mostCopiedBytes;
        this.tempDir = tempDir;
        Optional<File> local = content.source()
                .location()
                .filter(location -> location.getScheme().equals("file") && content.isAsStored())
                .map(location -> new File(location.getPath()));
        try {
            zip = new ZipFile(local.isPresent() ? local.get() : copied(content), ISO_8859_1);
        } catch (IOException | RuntimeException e) {
            Optional.ofNullable(copy).ifPresent(ScratchFolder::close);
            throw e;
        }
    }

    private File copied(Content content) throws IOException {
        Path file = folder().resolve("zip");
        content.limitTo(mostCopiedBytes);
        Files.copy(content.stream(), file);
        return file.toFile();
    }

    private Path folder() {
        copy = copy == null ? new ScratchFolder(tempDir) : copy;
        return copy.path();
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
                unpacked = unpacked == null ? unpack() : unpacked;
                return Optional.of(unpacked.toUri());
            }
        }

        /** The size that the archive states may be false, so the bytes are counted too. */
        private Path unpack() throws IOException {
            Path file = Files.createTempFile(folder(), "entry", "");
            try (InputStream in = open();
                    OutputStream out = Files.newOutputStream(file)) {
                if (size() > mostCopiedBytes || IOUtils.copyLarge(in, out, 0, mostCopiedBytes + 1) > mostCopiedBytes) {
                    throw new UserException(
                            "%s: it is longer than the limit of %s for a file in a zip. Unpack the archive, and pass the file.",
                            name(), Figures.binarySize((double) mostCopiedBytes));
                }
            }
            return file;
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
