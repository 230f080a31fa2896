package io.skewscope.sandbox;

import static java.util.Objects.requireNonNull;

import io.skewscope.base.io.FileChange;
import java.io.File;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.file.FileSystems;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One call of a guarded method by the user's program. Arguments count from 1, and argument 0 is the receiver. */
final class Call {
    /** The subfolder of the scratch folder that takes a logging library's files. */
    private static final String LOGS = "logs";

    private final Guard guard;
    private final Callers callers;
    private final @Nullable Object[] arguments;
    private @Nullable Process result;

    Call(Guard guard, Callers callers, @Nullable Object[] arguments) {
        this.guard = guard;
        this.callers = callers;
        this.arguments = arguments;
    }

    /** Returns the value that the guarded method must return instead of running, or null to let it run. */
    @Nullable
    Process result() {
        return result;
    }

    /**
     * Checks a change to the file that the argument names as a {@code Path}, {@code File} or string. A log is
     * redirected rather than refused, since no job reads its log back.
     */
    void changes(int argument, FileChange change) {
        Object file = arguments[argument];
        Path path = pathOf(file);
        if (path == null) {
            return;
        }
        if (callers.isLogger() && !guard.isScratch(Guard.resolved(path))) {
            Path moved = guard.scratch().resolve(LOGS).resolve(path.getRoot().relativize(path.normalize()));
            moved.toFile().getParentFile().mkdirs();
            redirect(argument, moved);
        } else {
            guard.checkFile(callers::program, change, path);
        }
    }

    /** Has the call read the file that the program believes is there. A file system knows that by itself. */
    void reads(int argument) {
        Path path = pathOf(arguments[argument]);
        if (path != null && path.getFileSystem().equals(FileSystems.getDefault()) && !callers.isInFileSystem()) {
            Path place = guard.placeOf(path);
            if (!place.equals(path)) {
                redirect(argument, place);
            }
        }
    }

    boolean has(Predicate<@Nullable Object[]> test) {
        return test.test(arguments);
    }

    private void redirect(int argument, Path place) {
        Object file = arguments[argument];
        arguments[argument] = file instanceof Path ? place : file instanceof File ? place.toFile() : place.toString();
    }

    /** Returns the absolute path, or null for an argument that the JDK itself will refuse. */
    static @Nullable Path pathOf(@Nullable Object file) {
        try {
            return file == null ? null : (file instanceof Path path ? path : Path.of(file.toString())).toAbsolutePath();
        } catch (InvalidPathException e) {
            // In the C locale java.io opens such a name, with a question mark for each letter that it can't encode.
            return Path.of(String.valueOf(file).replaceAll("[^ -~]|[*?<>|\"]", "_"))
                    .toAbsolutePath();
        }
    }

    /**
     * Checks the argument that gives a new temporary file's folder. The system's temporary folder, also given as null,
     * is replaced by the scratch folder.
     */
    void makesTemporaryFile(int argument, Function<Path, Object> asArgument) {
        Path folder = pathOf(arguments[argument]);
        Path usual = Path.of(System.getProperty("java.io.tmpdir")).toAbsolutePath();
        if (folder != null && !folder.equals(usual)) {
            guard.checkFile(callers::program, FileChange.WRITE, folder);
        } else if (!guard.isScratch(Guard.resolved(usual))) {
            arguments[argument] = asArgument.apply(guard.scratch());
        }
    }

    /** Refuses a change to a remote Hadoop file system. The path is the first argument, or the last of a copy. */
    void changesRemoteFile() {
        Object path = arguments[arguments[1] instanceof Boolean ? arguments.length - 1 : 1];
        if (path != null) {
            throw guard.stopRemoteChange(path.toString());
        }
    }

    /** Checks a connection, whose address is among the arguments in one of the JDK's forms. */
    void connects() {
        if (callers.isFileSystem()) {
            return;
        }
        for (int at = 0; at < arguments.length; at++) {
            Object address = arguments[at];
            if (address instanceof InetAddress host) {
                address = new InetSocketAddress(host, at == 0 ? 0 : (int) requireNonNull(arguments[at + 1]));
            }
            if (address instanceof InetSocketAddress socket) {
                guard.checkConnection(callers::program, socket.getHostString() + ":" + socket.getPort());
            } else if (address instanceof Path || address instanceof UnixDomainSocketAddress) {
                guard.checkConnection(callers::program, address.toString());
            }
        }
    }

    void startsProcess() {
        result = guard.processes().start((ProcessBuilder) requireNonNull(arguments[0]), arguments[1], callers);
    }

    /**
     * Checks a native library that the program loads. Those of Skewscope and the engine, such as Snappy's, are known to
     * change nothing.
     */
    void loadsLibrary() {
        if (arguments[1] instanceof Class<?> owner && Callers.isProgram(owner) && !isOnClassPath(owner)) {
            guard.checkNativeLibrary(callers::program, String.valueOf(arguments[2]));
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private static boolean isOnClassPath(Class<?> type) {
        return type.getClassLoader() == ClassLoader.getSystemClassLoader();
    }
}
