package io.skewscope.job;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.io.AtomicFile;
import io.skewscope.base.io.HadoopFiles;
import io.skewscope.base.io.Sources;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.ArrayUtils;

/**
 * A file to create, locally or on HDFS. An existing file is replaced only if the user forces it, and an input file is
 * never replaced.
 */
public record OutputFile(String path, boolean force) {
    /**
     * Fails if the local file exists and may not be replaced. Commands also call this early, to avoid a wasted read.
     */
    public void requireFree() {
        if (!Sources.isUri(path) && !force && Files.exists(Path.of(path), LinkOption.NOFOLLOW_LINKS)) {
            throw taken();
        }
    }

    private UserException taken() {
        return new UserException(
                "%s exists already. Choose another path, or pass %s to replace it.", path, Setting.FORCE);
    }

    /** Checks that the local file already holds exactly the bytes that the body would write, and writes nothing. */
    public void requireHolds(AtomicFile.Body body) {
        try (InputStream held = new BufferedInputStream(Files.newInputStream(Path.of(path)))) {
            body.writeTo(new OutputStream() {
                private final byte[] piece = new byte[1 << 16];

                @Override
                public void write(int next) throws IOException {
                    write(new byte[] {(byte) next});
                }

                @Override
                public void write(byte[] bytes, int offset, int length) throws IOException {
                    for (int at = offset, end = offset + length; at < end; at += piece.length) {
                        int size = Math.min(piece.length, end - at);
                        if (!Arrays.equals(piece, 0, held.readNBytes(piece, 0, size), bytes, at, at + size)) {
                            throw taken();
                        }
                    }
                }
            });
            if (held.read() >= 0) {
                throw taken();
            }
        } catch (IOException e) {
            throw UserException.unreadable(path, e);
        }
    }

    /** Fails if the file exists, even if {@code force} is set. Use this for outputs that are never replaced. */
    public void requireAbsent(Workspace workspace) {
        if (Sources.isUri(path)
                ? new HadoopFiles(workspace.sources().properties()).exists(path)
                : Files.exists(Path.of(path), LinkOption.NOFOLLOW_LINKS)) {
            throw new UserException(
                    path + " exists already, and is not overwritten. Remove it, or choose another path.");
        }
    }

    /**
     * Registers a local file as an output and checks that it is writable. Call this before the work, so that no input
     * is overwritten and a long read is not wasted.
     */
    public void claim(Workspace workspace) {
        if (!Sources.isUri(path)) {
            workspace.sources().uses().writes(Path.of(path));
            AtomicFile.requireWritable(Path.of(path));
        }
    }

    /** Writes files into a local folder: all of them, or none. */
    public static void writeAll(Path folder, Map<OutputFile, AtomicFile.Body> files, Workspace workspace) {
        Map<Path, AtomicFile.Body> bodies = new LinkedHashMap<>();
        files.forEach((file, body) -> {
            file.requireFree();
            workspace.sources().uses().writes(Path.of(file.path));
            bodies.put(Path.of(file.path), body);
        });
        if (Files.exists(folder) && !Files.isDirectory(folder)) {
            throw new UserException(folder + " is a file, and a folder is needed. Choose another path.");
        }
        boolean existed = Files.exists(folder);
        try {
            Files.createDirectories(folder);
            AtomicFile.writeAll(bodies);
        } catch (IOException e) {
            throw UserException.unwritable(folder.toString(), e);
        } finally {
            if (!existed && ArrayUtils.isEmpty(folder.toFile().list())) {
                FileUtils.deleteQuietly(folder.toFile());
            }
        }
    }

    public void write(AtomicFile.Body body, Workspace workspace) {
        if (Sources.isUri(path)) {
            new HadoopFiles(workspace.sources().properties()).create(path, body);
        } else {
            requireFree();

            AtomicFile.write(Path.of(path), body);
        }
    }
}
