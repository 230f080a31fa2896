package io.skewscope.sandbox.linux;

import com.sun.jna.NativeLibrary;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Calls the C library through JNA. */
final class Libc {
    private static final int SET_NO_NEW_PRIVILEGES = 38;

    private Libc() {}

    /** Returns whether the C library can be called on this system. JNA unpacks its own library into the folder. */
    static synchronized boolean load(Path scratch) {
        if (!System.getProperty("os.name").equals("Linux")
                || !(isIntel() || System.getProperty("os.arch").equals("aarch64"))) {
            return false;
        }
        System.getProperties().putIfAbsent("jna.tmpdir", scratch.toString());
        try {
            return call("getpid") > 0;
        } catch (LinkageError cannotLoad) {
            return false;
        }
    }

    static boolean isIntel() {
        return System.getProperty("os.arch").equals("amd64");
    }

    /** Calls a C function, passing each number as a C {@code long}. The result is negative on failure. */
    static int call(String name, @Nullable Object... arguments) {
        @Nullable Object[] passed = arguments.clone();
        Arrays.setAll(
                passed,
                at -> arguments[at] instanceof Number number ? Long.valueOf(number.longValue()) : arguments[at]);
        return NativeLibrary.getProcess().getFunction(name).invokeInt(passed);
    }

    /** Sets {@code no_new_privs}, which an unprivileged thread must do before it may restrict itself. */
    static boolean giveUpNewPrivileges() {
        return call("prctl", SET_NO_NEW_PRIVILEGES, 1, 0, 0, 0) == 0;
    }
}
