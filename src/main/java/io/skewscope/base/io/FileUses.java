package io.skewscope.base.io;

import io.skewscope.base.error.UserException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.function.Failable;

/**
 * Checks that no output replaces an input or another output. Of two paths that conflict, the one registered second is
 * refused.
 */
public final class FileUses {
    private final List<Path> read = new ArrayList<>();
    private final List<Path> readFolders = new ArrayList<>();
    private final List<Path> written = new ArrayList<>();

    /** Registers an input. A folder stands for everything in it. */
    public synchronized void reads(Path path) {
        (Files.isDirectory(path) ? readFolders : read).add(path);
        written.forEach(output -> requireApart(path, output));
    }

    /** Registers a class path as input. In a folder, only the class files count as read. */
    public synchronized void readsClasses(List<String> classpath) {
        for (String entry : classpath) {
            if (new File(entry).isFile()
                    || written.stream().anyMatch(output -> output.toString().endsWith(".class"))) {
                reads(Path.of(entry));
            }
        }
    }

    /** Registers a word from a job's settings as an input, if it is the path or URI of a local file. */
    public void mayRead(String word) {
        File file = new File(word.replaceFirst("^file:(//)?", "").replaceFirst("(:\\d+\\+\\d+|#[^/]*)$", ""));
        if (!word.isEmpty() && file.exists()) {
            reads(file.toPath());
        }
    }

    public synchronized void writes(Path output) {
        if (written.stream().anyMatch(other -> isSame(other, output))) {
            throw new UserException(
                    output + " is named for two outputs, and one would replace the other. Choose another path.");
        }
        Stream.concat(read.stream(), readFolders.stream()).forEach(input -> requireApart(input, output));
        written.add(output);
    }

    private static void requireApart(Path input, Path output) {
        if (Files.isRegularFile(output)
                && (Files.isDirectory(input) ? real(output).startsWith(real(input)) : isSame(input, output))) {
            throw new UserException(output + " is an input, and would be overwritten. Choose another path.");
        }
    }

    /**
     * Returns whether two paths name one file. A device such as /dev/null never matches, since it takes any number of
     * outputs.
     */
    private static boolean isSame(Path first, Path second) {
        try {
            return Files.exists(second)
                    ? Files.isRegularFile(second) && Files.isSameFile(first, second)
                    : real(first).equals(real(second));
        } catch (IOException absent) {
            return false;
        }
    }

    /** Returns the path with links resolved in the part of it that exists. */
    private static Path real(Path path) {
        return Failable.get(() -> path.toFile().getCanonicalFile().toPath());
    }
}
