package io.skewscope.cli.terminal;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Chooses the folder into which Snappy and zstd unpack their native libraries on first use. */
public final class NativeLibraries {
    private static final List<String> FOLDER_PROPERTIES = List.of("org.xerial.snappy.tempdir", "ZstdTempFolder");

    private NativeLibraries() {}

    /** Runs the work with the libraries set to unpack into the folder. */
    public static <T> T unpackingInto(Path folder, Supplier<T> work) {
        List<String> unset = FOLDER_PROPERTIES.stream()
                .filter(name -> System.getProperty(name) == null)
                .toList();
        unset.forEach(name -> System.setProperty(name, folder.toAbsolutePath().toString()));
        try {
            return work.get();
        } finally {
            unset.forEach(System::clearProperty);
        }
    }

    public static boolean isLoadFailure(Throwable problem) {
        return ExceptionUtils.stream(problem)
                .anyMatch(cause -> cause instanceof UnsatisfiedLinkError
                        || Arrays.stream(cause.getStackTrace())
                                .map(StackTraceElement::getClassName)
                                .anyMatch(
                                        Set.of("org.xerial.snappy.SnappyLoader", "com.github.luben.zstd.util.Native")
                                                ::contains));
    }
}
