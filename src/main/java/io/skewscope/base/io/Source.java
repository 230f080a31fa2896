package io.skewscope.base.io;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.Optional;

/** One file or stream, as it is stored. A stream can be opened only once. */
public interface Source {
    /** What messages call it. */
    String name();

    /** The stored size, or 0 for a stream. */
    long size();

    InputStream open() throws IOException;

    /** Where Hadoop's readers, which seek, find it. A stream has no location. */
    Optional<URI> location();

    /** Equal for two names of one file. */
    default Object identity() {
        return location().<Object>map(URI::normalize).orElse(this);
    }

    /** The file of that name in the same folder, if there is one. */
    Optional<Source> sibling(String fileName);

    /** Whether its folder, or one of so many above that, has a folder of that name with such a file. Links are followed too. */
    default boolean hasAbove(int levels, String folder, String fileGlob) {
        return false;
    }

    default String fileName() {
        return name().substring(Math.max(name().lastIndexOf('/'), name().lastIndexOf(File.separatorChar)) + 1);
    }
}
