package io.skewscope.base.io;

import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** A temporary folder that is gone after success, failure or Ctrl-C. */
public final class ScratchFolder implements AutoCloseable {
    private static final String PREFIX = "skewscope-";

    /** A job of a proof has its folder this far down. */
    private static final int MOST_DEPTH = 2;

    private final Path path;
    private final OnExit onExit;

    public ScratchFolder(Path parent) {
        try {
            path = Files.createTempDirectory(parent, PREFIX);
        } catch (IOException e) {
            throw new UserException(
                    Message.of(
                            "%s: can't hold temporary files: %s. Name another folder with %s.",
                            parent, UserException.reason(e), Setting.TEMP_DIR),
                    e);
        }
        File folder = path.toFile();
        onExit = new OnExit(() -> FileUtils.deleteQuietly(folder));
    }

    /** Returns the scratch folder that a child process's own folder is part of, or else that folder. */
    public static Path around(Path folder) {
        return Stream.iterate(folder, Objects::nonNull, Path::getParent)
                .limit(1 + MOST_DEPTH)
                .filter(above -> String.valueOf(above.getFileName()).matches(PREFIX + "\\d{10,}"))
                .findFirst()
                .orElse(folder);
    }

    public Path path() {
        return path;
    }

    @Override
    public void close() {
        FileUtils.deleteQuietly(path.toFile());
        onExit.close();
    }
}
