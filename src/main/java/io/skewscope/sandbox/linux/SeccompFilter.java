package io.skewscope.sandbox.linux;

import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import java.util.ArrayList;
import java.util.List;

/**
 * A seccomp filter that holds up each {@link Syscall} of a thread, and of the processes that it starts, until it is
 * answered.
 */
final class SeccompFilter {
    private static final int ENOSYS = 38;

    private static final int SECCOMP = Libc.isIntel() ? 317 : 277;
    private static final int ARCHITECTURE = Libc.isIntel() ? 0xc000003e : 0xc00000b7;
    private static final int SET_FILTER = 1;
    private static final int NEW_LISTENER = 8;

    // These are offsets in the kernel's struct seccomp_data.
    private static final int NUMBER_AT = 0;
    private static final int ARCHITECTURE_AT = 4;
    private static final int ARGUMENTS_AT = 16;

    // These are classic BPF instructions, and the values that a filter may return.
    private static final int LOAD = 0x20;
    private static final int IF_EQUAL = 0x15;
    private static final int IF_ANY_BIT = 0x45;
    private static final int RETURN = 0x06;
    private static final int ALLOW = 0x7fff0000;
    private static final int ASK = 0x7fc00000;
    private static final int FAIL_AS_UNKNOWN = 0x50000 | ENOSYS;

    private final List<Long> program = new ArrayList<>();

    private SeccompFilter() {
        // A 32-bit program numbers its calls differently.
        add(LOAD, ARCHITECTURE_AT, 0, 0);
        add(IF_EQUAL, ARCHITECTURE, 1, 0);
        add(RETURN, FAIL_AS_UNKNOWN, 0, 0);
        add(LOAD, NUMBER_AT, 0, 0);
        Syscall.REFUSED.forEach(number -> returnFor(number, FAIL_AS_UNKNOWN));
        Syscall.ALL.forEach(this::askFor);
        add(RETURN, ALLOW, 0, 0);
    }

    /**
     * Filters the calling thread. Returns the descriptor on which its calls arrive, or a negative number if the kernel
     * refuses.
     */
    static int install() {
        long[] program =
                new SeccompFilter().program.stream().mapToLong(Long::longValue).toArray();
        try (Memory code = new Memory((long) program.length * Long.BYTES)) {
            code.write(0, program, 0, program.length);
            return Libc.giveUpNewPrivileges()
                    ? Libc.call("syscall", SECCOMP, SET_FILTER, NEW_LISTENER, new long[] {
                        program.length, Pointer.nativeValue(code)
                    })
                    : -1;
        }
    }

    private void askFor(Syscall call) {
        if (call.onlyIf() == Syscall.NONE) {
            returnFor(call.number(), ASK);
            return;
        }
        add(IF_EQUAL, call.number(), 0, 4);
        add(LOAD, ARGUMENTS_AT + Long.BYTES * call.onlyIf(), 0, 0);
        add(IF_ANY_BIT, call.bits(), 0, 1);
        add(RETURN, ASK, 0, 0);
        add(RETURN, ALLOW, 0, 0);
    }

    private void returnFor(int number, int verdict) {
        add(IF_EQUAL, number, 0, 1);
        add(RETURN, verdict, 0, 0);
    }

    /** Appends an instruction. The skips are how many instructions a test jumps over when it is true or false. */
    private void add(int instruction, int operand, int skipIfTrue, int skipIfFalse) {
        program.add(instruction | (long) skipIfTrue << 16 | (long) skipIfFalse << 24 | (long) operand << 32);
    }
}
