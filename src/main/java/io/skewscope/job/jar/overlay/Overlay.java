package io.skewscope.job.jar.overlay;

import static java.util.Objects.requireNonNullElse;

import java.io.BufferedOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.ChecksumFileSystem;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;

/**
 * A file system that only reads the real one, and shows the program's {@link Changes} on top of it. It forwards nothing
 * by default, so a method that a later Hadoop adds can't reach the real file system either.
 */
final class Overlay extends FileSystem {
    private final FileSystem real;
    private final Changes changes;
    private final RawLocalFileSystem shadows = new RawLocalFileSystem();

    Overlay(FileSystem real, Changes changes) throws IOException {
        this.real = real;
        this.changes = changes;
        setConf(real.getConf());
        super.initialize(real.getUri(), real.getConf());
        shadows.initialize(URI.create("file:///"), real.getConf());
    }

    @Override
    public URI getUri() {
        return real.getUri();
    }

    @Override
    public String getScheme() {
        return getUri().getScheme();
    }

    @Override
    public Path makeQualified(Path path) {
        return real.makeQualified(path);
    }

    @Override
    protected void checkPath(Path path) {
        real.makeQualified(path);
    }

    @Override
    public Path getWorkingDirectory() {
        return real.getWorkingDirectory();
    }

    @Override
    public void setWorkingDirectory(Path folder) {
        real.setWorkingDirectory(folder);
    }

    @Override
    public Path getHomeDirectory() {
        return real.getHomeDirectory();
    }

    private Path known(Path path) {
        return Changes.known(this, path);
    }

    private String name(Path path) {
        return Changes.name(known(path));
    }

    private java.nio.file.Path shadow(Path path) {
        return changes.shadow(known(path));
    }

    private Path origin(Path path) throws FileNotFoundException {
        return changes.origin(known(path))
                .orElseThrow(() -> new FileNotFoundException("File " + path + " does not exist"));
    }

    private boolean isOurs(Path path) {
        return changes.isScratch(known(path));
    }

    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
        changes.unrun().beforeReading(name(path));
        java.nio.file.Path shadow = shadow(path);
        if (Files.exists(shadow)) {
            return new FileStatus(
                    Files.isDirectory(shadow) ? 0 : Files.size(shadow),
                    Files.isDirectory(shadow),
                    1,
                    real.getDefaultBlockSize(path),
                    Files.getLastModifiedTime(shadow).toMillis(),
                    makeQualified(path));
        }
        FileStatus status = real.getFileStatus(origin(path));
        status.setPath(makeQualified(path));
        return status;
    }

    @Override
    public FileStatus[] listStatus(Path folder) throws IOException {
        changes.unrun().beforeListing(name(folder));

        FileStatus own = getFileStatus(folder);
        if (!own.isDirectory()) {
            return new FileStatus[] {own};
        }
        // The real file system's order is kept, since the numbers of the map tasks depend on it.
        Map<String, FileStatus> children = new LinkedHashMap<>();
        Optional<Path> origin = changes.origin(known(folder));
        if (origin.isPresent() && real.exists(origin.get())) {
            for (FileStatus child : real.listStatus(origin.get())) {
                String name = child.getPath().getName();
                child.setPath(child(own.getPath(), name));
                children.put(name, child);
            }
        }
        List<String> changed = new ArrayList<>(changes.changedNamesIn(known(folder)));
        changed.addAll(List.of(requireNonNullElse(shadow(folder).toFile().list(), new String[0])));
        for (String name : changed) {
            try {
                children.put(name, getFileStatus(child(own.getPath(), name)));
            } catch (FileNotFoundException deleted) {
                children.remove(name);
            }
        }
        return children.values().toArray(new FileStatus[0]);
    }

    /** Returns the path of a child, without mistaking a colon in its name for the end of a URI scheme. */
    private static Path child(Path folder, String name) {
        return new Path(folder, new Path(null, null, "./" + name));
    }

    @Override
    public BlockLocation[] getFileBlockLocations(FileStatus file, long start, long length) throws IOException {
        return Files.exists(shadow(file.getPath()))
                ? super.getFileBlockLocations(file, start, length)
                : real.getFileBlockLocations(origin(file.getPath()), start, length);
    }

    @Override
    public FSDataInputStream open(Path path, int bufferSize) throws IOException {
        changes.unrun().beforeReading(name(path));

        try {
            return openAsItIs(path, bufferSize);
        } catch (FileNotFoundException e) {
            // A local file system looks for a checksum file beside every file, and often there is none.
            if (ChecksumFileSystem.isChecksumFile(path) || !changes.unrun().runAll()) {
                throw e;
            }
            return openAsItIs(path, bufferSize);
        }
    }

    private FSDataInputStream openAsItIs(Path path, int bufferSize) throws IOException {
        return Files.isRegularFile(shadow(path))
                ? shadows.open(new Path(shadow(path).toUri()), bufferSize)
                : real.open(origin(path), bufferSize);
    }

    @Override
    public FSDataOutputStream create(
            Path path,
            FsPermission permission,
            boolean overwrite,
            int bufferSize,
            short replication,
            long blockSize,
            Progressable progress)
            throws IOException {
        // A trial on a sample may come after the whole run, which has then made the reducer's side files.
        if (!overwrite && !changes.journal().isOn() && exists(path)) {
            throw new FileAlreadyExistsException("File already exists: " + path);
        }
        java.nio.file.Path file = writable(path);
        // A job that was submitted earlier may hold a link to the old file.
        if (Files.isRegularFile(file)) {
            Files.delete(file);
        }
        return new FSDataOutputStream(new BufferedOutputStream(Files.newOutputStream(file)), null);
    }

    @Override
    public FSDataOutputStream append(Path path, int bufferSize, Progressable progress) throws IOException {
        java.nio.file.Path file = writable(path);
        // The file is copied, since a job that was submitted earlier may hold a link to it.
        java.nio.file.Path copy = file.resolveSibling("." + file.getFileName() + ".appending");
        try (InputStream old = open(path)) {
            Files.copy(old, copy);
        }
        Files.move(copy, file, StandardCopyOption.REPLACE_EXISTING);
        return new FSDataOutputStream(
                new BufferedOutputStream(Files.newOutputStream(file, StandardOpenOption.APPEND)),
                null,
                Files.size(file));
    }

    private java.nio.file.Path written(Path path) {
        return changes.placeOf(known(path));
    }

    private java.nio.file.Path writable(Path path) throws IOException {
        if (!isOurs(path)) {
            changes.journal().beforeChanging(shadow(path));
        }
        Files.createDirectories(written(path).resolveSibling(""));
        return written(path);
    }

    @Override
    public boolean mkdirs(Path path, FsPermission permission) throws IOException {
        if (!exists(path)) {
            Files.createDirectories(written(path));
        }
        return true;
    }

    @Override
    public boolean delete(Path path, boolean recursive) throws IOException {
        if (recursive) {
            changes.unrun().moved(name(path), null);
        }
        if (isOurs(path)) {
            return real.delete(path, recursive);
        }
        if (!exists(path)) {
            return false;
        }
        if (!recursive && getFileStatus(path).isDirectory() && listStatus(path).length > 0) {
            throw new IOException("Directory " + path + " is not empty");
        }
        changes.delete(known(path));
        return true;
    }

    @Override
    public boolean rename(Path from, Path to) throws IOException {

        Path target = exists(to) && getFileStatus(to).isDirectory() ? child(to, from.getName()) : to;
        if (!exists(from) || (exists(target) && !(isOurs(from) && isOurs(to)))) {
            return false;
        }
        changes.unrun().moved(name(from), name(target));
        if (isOurs(from) && isOurs(to)) {
            return real.rename(from, to);
        }
        changes.move(known(from), known(target));
        return true;
    }

    /** Does nothing, since the map tasks share this JVM and one must not close the file system for the others. */
    @Override
    public void close() {}
}
