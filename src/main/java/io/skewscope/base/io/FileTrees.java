package io.skewscope.base.io;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Lists and shares the files below a folder. */
public final class FileTrees {
    private FileTrees() {}

    /** Returns the regular files at or below the path, or none if it does not exist. */
    public static List<Path> files(Path root) throws IOException {
        return below(root).stream().filter(Files::isRegularFile).toList();
    }

    private static List<Path> below(Path root) throws IOException {
        if (!Files.exists(root)) {
            return List.of();
        }
        try (Stream<Path> paths = Files.walk(root)) {
            return paths.toList();
        }
    }

    /** Repeats a file or a folder at another path, with hard links that replace any files there. */
    public static void link(Path from, Path to) throws IOException {
        for (Path path : below(from)) {
            Path copy = to.resolve(from.relativize(path));
            if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
                Files.createDirectories(copy);
            } else if (Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS)) {
                Files.createDirectories(copy.resolveSibling(""));
                Files.deleteIfExists(copy);
                Files.createLink(copy, path);
            }
        }
    }
}
