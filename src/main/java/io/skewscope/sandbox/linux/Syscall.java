package io.skewscope.sandbox.linux;

import static io.skewscope.base.io.FileChange.ALTER;
import static io.skewscope.base.io.FileChange.ALTER_LINK;
import static io.skewscope.base.io.FileChange.CREATE;
import static io.skewscope.base.io.FileChange.DELETE;
import static io.skewscope.base.io.FileChange.LINK;
import static io.skewscope.base.io.FileChange.MOVE;
import static io.skewscope.base.io.FileChange.REPLACE;
import static io.skewscope.base.io.FileChange.WRITE;

import io.skewscope.base.io.FileChange;
import java.util.List;
import java.util.stream.Stream;

/**
 * A system call that changes a file or reaches an address. Arguments count from 0.
 *
 * @param number the call's number on this processor, or {@link #NONE} if it has no such call
 * @param onlyIf the argument that must have one of the {@code bits} for the call to be checked, or {@link #NONE}
 */
record Syscall(int number, List<Target> targets, int onlyIf, int bits) {
    static final int NONE = -1;

    /** {@code O_WRONLY}, {@code O_RDWR}, {@code O_CREAT} and {@code O_TRUNC}. */
    private static final int OPENS_TO_WRITE = 0x1 | 0x2 | 0x40 | 0x200;

    sealed interface Target {}

    /**
     * The arguments that hold a folder's or file's descriptor, and a path that is relative to it. Either may be
     * {@link #NONE}.
     */
    record FileAt(FileChange change, int descriptor, int path) implements Target {}

    /** The argument that points to a socket's address. */
    record Address(int argument) implements Target {}

    /** The argument that points to a message's header, which starts with a pointer to its address. */
    record MessageAddress(int argument) implements Target {}

    /**
     * The calls openat2 and io_uring_setup, whose arguments can't be seen from outside. They fail as unknown, so
     * programs fall back to older calls.
     */
    static final List<Integer> REFUSED = List.of(437, 425);

    /** The checked calls. Each row starts with the call's numbers on x86-64 and on ARM64. */
    static final List<Syscall> ALL = Stream.of(
                    of(2, NONE, path(WRITE, 0)).onlyIf(1, OPENS_TO_WRITE), // open
                    of(257, 56, at(WRITE, 0)).onlyIf(2, OPENS_TO_WRITE), // openat
                    of(85, NONE, path(WRITE, 0)), // creat
                    of(76, 45, path(WRITE, 0)), // truncate
                    of(83, NONE, path(CREATE, 0)), // mkdir
                    of(258, 34, at(CREATE, 0)), // mkdirat
                    of(133, NONE, path(CREATE, 0)), // mknod
                    of(259, 33, at(CREATE, 0)), // mknodat
                    of(88, NONE, path(CREATE, 1)), // symlink
                    of(266, 36, at(CREATE, 1)), // symlinkat
                    of(86, NONE, path(LINK, 0), path(CREATE, 1)), // link
                    of(265, 37, at(LINK, 0), at(CREATE, 2)), // linkat
                    of(84, NONE, path(DELETE, 0)), // rmdir
                    of(87, NONE, path(DELETE, 0)), // unlink
                    of(263, 35, at(DELETE, 0)), // unlinkat
                    of(82, NONE, path(MOVE, 0), path(REPLACE, 1)), // rename
                    of(264, 38, at(MOVE, 0), at(REPLACE, 2)), // renameat
                    of(316, 276, at(MOVE, 0), at(REPLACE, 2)), // renameat2
                    of(90, NONE, path(ALTER, 0)), // chmod
                    of(91, 52, open(0)), // fchmod
                    of(268, 53, at(ALTER, 0)), // fchmodat
                    of(452, 452, at(ALTER, 0)), // fchmodat2
                    of(92, NONE, path(ALTER, 0)), // chown
                    of(93, 55, open(0)), // fchown
                    of(94, NONE, path(ALTER_LINK, 0)), // lchown
                    of(260, 54, at(ALTER, 0)), // fchownat
                    of(132, NONE, path(ALTER, 0)), // utime
                    of(235, NONE, path(ALTER, 0)), // utimes
                    of(261, NONE, at(ALTER, 0)), // futimesat
                    of(280, 88, at(ALTER, 0)), // utimensat
                    of(188, 5, path(ALTER, 0)), // setxattr
                    of(189, 6, path(ALTER_LINK, 0)), // lsetxattr
                    of(190, 7, open(0)), // fsetxattr
                    of(463, 463, at(ALTER, 0)), // setxattrat
                    of(197, 14, path(ALTER, 0)), // removexattr
                    of(198, 15, path(ALTER_LINK, 0)), // lremovexattr
                    of(199, 16, open(0)), // fremovexattr
                    of(466, 466, at(ALTER, 0)), // removexattrat
                    of(42, 203, new Address(1)), // connect
                    of(44, 206, new Address(4)).onlyIf(5, -1), // sendto
                    of(46, 211, new MessageAddress(1)), // sendmsg
                    of(307, 269, new MessageAddress(1))) // sendmmsg
            .filter(call -> call.number != NONE)
            .toList();

    private static Syscall of(int onIntel, int onArm, Target... targets) {
        return new Syscall(Libc.isIntel() ? onIntel : onArm, List.of(targets), NONE, 0);
    }

    private Syscall onlyIf(int argument, int anyOf) {
        return new Syscall(number, targets, argument, anyOf);
    }

    private static Target path(FileChange change, int path) {
        return new FileAt(change, NONE, path);
    }

    private static Target at(FileChange change, int descriptor) {
        return new FileAt(change, descriptor, descriptor + 1);
    }

    private static Target open(int descriptor) {
        return new FileAt(ALTER, descriptor, NONE);
    }
}
