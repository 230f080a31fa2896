package io.skewscope.sandbox.linux;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A system call that a process is waiting in. Its paths and addresses are read from that process's memory. */
record HeldCall(long threadId, int number, List<Long> arguments) {
    private static final int IN_WORKING_FOLDER = -100;
    private static final int LONGEST_PATH = 4096;
    private static final int PAGE = 4096;
    private static final int UNIX = 1;
    private static final int INET = 2;
    private static final int INET6 = 10;

    /** Passes each file or address that the call names to the judge. */
    void showTo(Sandbox.Judge judge) throws IOException {
        Syscall call = Syscall.ALL.stream()
                .filter(known -> known.number() == number)
                .findFirst()
                .orElseThrow();
        for (Syscall.Target target : call.targets()) {
            if (target instanceof Syscall.FileAt file) {
                Path path = path(file);
                // An open pipe or socket has a name such as pipe:[7].
                if (path.isAbsolute()) {
                    judge.changes(threadId, file.change(), path);
                }
            } else if (target instanceof Syscall.Address address) {
                address(arguments.get(address.argument())).ifPresent(found -> judge.connects(threadId, found));
            } else if (target instanceof Syscall.MessageAddress message) {
                address(read(arguments.get(message.argument()), Long.BYTES).getLong())
                        .ifPresent(found -> judge.connects(threadId, found));
            }
        }
    }

    private Path path(Syscall.FileAt file) throws IOException {
        long pointer = file.path() == Syscall.NONE ? 0 : arguments.get(file.path());
        String name = pointer == 0 ? "" : text(pointer);
        if (name.startsWith("/")) {
            return Path.of(name);
        }
        int descriptor = file.descriptor() == Syscall.NONE
                ? IN_WORKING_FOLDER
                : arguments.get(file.descriptor()).intValue();
        return Files.readSymbolicLink(inProcess(descriptor == IN_WORKING_FOLDER ? "cwd" : "fd/" + descriptor))
                .resolve(name);
    }

    /**
     * Reads a socket address. Returns empty if there is none, or if it is the kernel's own, such as a Netlink address.
     */
    private Optional<String> address(long pointer) throws IOException {
        int family = pointer == 0 ? 0 : read(pointer, Short.BYTES).getShort();
        if (family == UNIX) {
            String name = text(pointer + 2);
            return Optional.of(name.isEmpty() ? "@" + text(pointer + 3) : name);
        }
        if (family != INET && family != INET6) {
            return Optional.empty();
        }
        int port = Short.toUnsignedInt(
                read(pointer + 2, Short.BYTES).order(ByteOrder.BIG_ENDIAN).getShort());
        byte[] host = (family == INET ? read(pointer + 4, 4) : read(pointer + 8, 16)).array();
        // The C library connects a datagram socket to port 0, and sends nothing, to learn which address it would use.
        return port == 0
                ? Optional.empty()
                : Optional.of(InetAddress.getByAddress(host).getHostAddress() + ":" + port);
    }

    /** Reads a C string one page at a time, since the next page may not be mapped. */
    private String text(long pointer) throws IOException {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        while (text.size() < LONGEST_PATH) {
            long at = pointer + text.size();
            for (byte next : read(at, PAGE - (int) (at % PAGE)).array()) {
                if (next == 0) {
                    return text.toString(UTF_8);
                }
                text.write(next);
            }
        }
        throw new IOException("the path is too long");
    }

    private ByteBuffer read(long pointer, int length) throws IOException {
        try (RandomAccessFile memory = new RandomAccessFile(inProcess("mem").toFile(), "r")) {
            byte[] bytes = new byte[length];
            memory.seek(pointer);
            memory.readFully(bytes);
            return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        }
    }

    private Path inProcess(String name) {
        return Path.of("/proc/" + threadId, name);
    }
}
