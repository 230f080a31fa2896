package io.skewscope.base.io;

import static java.util.Objects.requireNonNullElse;

import java.io.FileInputStream;
import java.io.FilenameFilter;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.filefilter.WildcardFileFilter;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.function.Failable;

record LocalFile(Path path, String name) implements Source {
    LocalFile(Path path) {
        this(path, path.toString());
    }

    @Override
    public long size() {
        return path.toFile().length();
    }

    @Override
    public InputStream open() throws IOException {
        // Unlike Files.newInputStream, this reads a named pipe too.
        return new FileInputStream(path.toFile());
    }

    @Override
    public Optional<URI> location() {
        return Files.isRegularFile(path) ? Optional.of(path.toUri()) : Optional.empty();
    }

    @Override
    public Object identity() {
        try {
            return requireNonNullElse(
                    Files.readAttributes(path, BasicFileAttributes.class).fileKey(), path.toRealPath());
        } catch (IOException unreadable) {
            return path;
        }
    }

    @Override
    public Optional<Source> sibling(String fileName) {
        return Optional.of(path.resolveSibling(fileName))
                .filter(Files::isRegularFile)
                .map(LocalFile::new);
    }

    @Override
    public boolean hasMarkerAbove(int levels, String folder, String fileGlob) {
        FilenameFilter matches =
                WildcardFileFilter.builder().setWildcards(fileGlob).get();
        return Stream.of(
                        path.toAbsolutePath().normalize(),
                        Failable.get(() -> path.toFile().getCanonicalFile().toPath()))
                .distinct()
                .flatMap(file -> Stream.iterate(file.getParent(), Objects::nonNull, Path::getParent)
                        .limit(levels))
                .anyMatch(above ->
                        ArrayUtils.isNotEmpty(above.resolve(folder).toFile().list(matches)));
    }
}
