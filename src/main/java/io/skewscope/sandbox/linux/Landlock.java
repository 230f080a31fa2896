package io.skewscope.sandbox.linux;

import java.nio.file.Path;

/** Linux's Landlock, with which a thread gives up the right to change files, for itself and all that it starts. */
public final class Landlock {
    private static final int CREATE_RULESET = 444;
    private static final int ADD_RULE = 445;
    private static final int RESTRICT_SELF = 446;
    private static final int ASK_VERSION = 1;
    private static final int PATH_BENEATH = 1;
    private static final int O_PATH = 0x200000;

    /** Under version 1 no file can be moved to another folder, not even within the scratch folder. */
    private static final int FIRST_USABLE_VERSION = 2;

    private static final int FIRST_WITH_TRUNCATE = 3;
    private static final long WRITE_FILE = 1L << 1;

    /** Bits 4 to 13 are the rights to remove, make and move every kind of entry. */
    private static final long CHANGE_FOLDER = 0x3ff0;

    private static final long TRUNCATE = 1L << 14;

    private Landlock() {}

    /**
     * Lets this thread change files only in the folder. Returns false, and does nothing, where there is no Landlock.
     */
    public static boolean confineThread(Path folder) {
        int version = Libc.load(folder) ? Libc.call("syscall", CREATE_RULESET, null, 0, ASK_VERSION) : 0;
        if (version < FIRST_USABLE_VERSION) {
            return false;
        }
        long write = WRITE_FILE | (version >= FIRST_WITH_TRUNCATE ? TRUNCATE : 0);
        int rules = Libc.call("syscall", CREATE_RULESET, new long[] {write | CHANGE_FOLDER}, Long.BYTES, 0);
        try {
            allow(rules, "/dev/null", write);
            // Python keeps its semaphores in /dev/shm. The guard still stops any other change there.
            allow(rules, "/dev/shm", write | CHANGE_FOLDER);
            return allow(rules, folder.toString(), write | CHANGE_FOLDER)
                    && Libc.giveUpNewPrivileges()
                    && Libc.call("syscall", RESTRICT_SELF, rules, 0) == 0;
        } finally {
            Libc.call("close", rules);
        }
    }

    private static boolean allow(int rules, String path, long rights) {
        int place = Libc.call("open", path, O_PATH);
        boolean added = Libc.call("syscall", ADD_RULE, rules, PATH_BENEATH, new long[] {rights, place}, 0) == 0;
        Libc.call("close", place);
        return added;
    }
}
