package io.skewscope.base.io;

import io.skewscope.base.error.UserException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.commons.io.FileUtils;

/**
 * Writes a file under a hidden name beside its target and renames it when complete, so that no file is left
 * half-written.
 */
public final class AtomicFile {
    /** Writes a file's bytes. */
    public interface Body {
        void writeTo(OutputStream out) throws IOException;
    }

    private AtomicFile() {}

    /** Throws unless {@link #write} could create the file. The check leaves nothing behind. */
    public static void requireWritable(Path target) {
        Map<Path, Path> unfinished = new LinkedHashMap<>();
        try {
            placeFor(target, unfinished);
        } catch (IOException e) {
            throw UserException.unwritable(target.toString(), e);
        } finally {
            unfinished.keySet().forEach(left -> FileUtils.deleteQuietly(left.toFile()));
        }
    }

    public static void write(Path target, Body body) {
        writeAll(Map.of(target, body));
    }

    /** Writes several files, and renames none until all are complete. */
    public static void writeAll(Map<Path, Body> files) {
        Map<Path, Path> unfinished = new LinkedHashMap<>();
        Path current = Path.of("");
        try {
            for (Map.Entry<Path, Body> file : files.entrySet()) {
                current = file.getKey();
                writeDirectly(placeFor(current, unfinished), file.getValue());
            }
            for (Map.Entry<Path, Path> whole : unfinished.entrySet()) {
                current = whole.getValue();
                Files.move(whole.getKey(), current, StandardCopyOption.ATOMIC_MOVE);
            }
        } catch (IOException e) {
            throw UserException.unwritable(current.toString(), e);
        } finally {
            unfinished.keySet().forEach(left -> FileUtils.deleteQuietly(left.toFile()));
        }
    }

    /**
     * Returns the path to write to. A device or pipe, such as /dev/stdout, must not be replaced, so it is written
     * directly.
     */
    private static Path placeFor(Path target, Map<Path, Path> unfinished) throws IOException {
        if (Files.isDirectory(target)) {
            throw new IOException("it is a folder");
        }
        if (Files.exists(target) && !Files.isRegularFile(target)) {
            return target;
        }
        if (Files.exists(target) && !Files.isWritable(target)) {
            throw new AccessDeniedException(target.toString());
        }
        Path real = Files.exists(target) ? target.toRealPath() : target;
        Path place = real.resolveSibling(unfinishedName());
        place.toFile().deleteOnExit();
        unfinished.put(place, real);
        Files.createFile(place);
        if (Files.exists(real)) {
            copyAccess(real, place);
        }
        return place;
    }

    /**
     * Copies permissions and ownership. This precedes writing, so that a private file's new content is never exposed.
     */
    private static void copyAccess(Path from, Path to) throws IOException {
        PosixFileAttributeView access = Files.getFileAttributeView(to, PosixFileAttributeView.class);
        if (access != null) {
            PosixFileAttributes old = Files.readAttributes(from, PosixFileAttributes.class);
            access.setPermissions(old.permissions());
            try {
                access.setGroup(old.group());
                access.setOwner(old.owner());
            } catch (FileSystemException notPermitted) {
                // Only root may change a file's owner, and only a member of a group may give the file to that group.
            }
        }
    }

    /** Returns a hidden file name, which readers of a folder don't take for data. */
    public static String unfinishedName() {
        return ".skewscope-" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".tmp";
    }

    private static void writeDirectly(Path file, Body body) throws IOException {
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
            body.writeTo(out);
        }
    }
}
