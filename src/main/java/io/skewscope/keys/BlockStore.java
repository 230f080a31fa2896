package io.skewscope.keys;

import io.skewscope.error.UserException;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Keeps blocks of counts on the heap up to a budget, and in one spill file past it.
 *
 * <p>The file is opened to be deleted on close, which on Unix unlinks it at once, so not even {@code kill -9} leaves it
 * behind. Freed pages are used again, so the file grows with distinct keys and not with rows.
 */
public final class BlockStore implements AutoCloseable {
    static final int PAGE_BYTES = 16 << 10;

    private final Path folder;
    private final long heapBudget;
    private final AtomicLong heapUsed = new AtomicLong();
    private final Deque<Long> freePages = new ArrayDeque<>();
    private @Nullable FileChannel file;
    private long fileSize;

    /** The stored entries: in an array, or at a position of the spill file. */
    static final class Block {
        private final byte @Nullable [] bytes;
        private final long position;
        final int length;

        private Block(byte @Nullable [] bytes, long position, int length) {
            this.bytes = bytes;
            this.position = position;
            this.length = length;
        }
    }

    /** Takes a third of the heap, which leaves room for tables, chunks and the collector. */
    public BlockStore(Path folder) {
        this(folder, Runtime.getRuntime().maxMemory() / 3);
    }

    public BlockStore(Path folder, long heapBudget) {
        this.folder = folder;
        this.heapBudget = heapBudget;
    }

    long heapBudget() {
        return heapBudget;
    }

    public synchronized long spilledBytes() {
        return fileSize;
    }

    /** Takes over the array. */
    Block keep(byte[] bytes, int length) {
        if (heapUsed.addAndGet(bytes.length) <= heapBudget) {
            return new Block(bytes, 0, length);
        }
        heapUsed.addAndGet(-bytes.length);
        try {
            long position = reserve(length);
            ByteBuffer buffer = ByteBuffer.wrap(bytes, 0, length);
            while (buffer.hasRemaining()) {
                file().write(buffer, position + buffer.position());
            }
            return new Block(null, position, length);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    byte[] read(Block block) {
        if (block.bytes != null) {
            return block.bytes;
        }
        byte[] bytes = new byte[block.length];
        ByteBuffer buffer = ByteBuffer.wrap(bytes);
        try {
            while (buffer.hasRemaining()) {
                if (file().read(buffer, block.position + buffer.position()) < 0) {
                    throw new EOFException("the spill file is cut short");
                }
            }
        } catch (IOException e) {
            throw failure(e);
        }
        return bytes;
    }

    /** Frees the blocks and empties their list. */
    synchronized void release(List<Block> blocks) {
        for (Block block : blocks) {
            if (block.bytes != null) {
                heapUsed.addAndGet(-block.bytes.length);
            } else {
                for (long page = 0; page < block.length; page += PAGE_BYTES) {
                    freePages.push(block.position + page);
                }
            }
        }
        blocks.clear();
    }

    private synchronized long reserve(int length) {
        if (length <= PAGE_BYTES && !freePages.isEmpty()) {
            return freePages.pop();
        }
        long position = fileSize;
        fileSize += (length + PAGE_BYTES - 1L) / PAGE_BYTES * PAGE_BYTES;
        return position;
    }

    private synchronized FileChannel file() throws IOException {
        if (file == null) {
            file = FileChannel.open(
                    Files.createTempFile(folder, "skewscope-", ".spill"),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        }
        return file;
    }

    private UserException failure(IOException cause) {
        return new UserException(
                folder + ": the counts don't fit the heap and can't spill here: " + UserException.reason(cause)
                        + ". Free some space, name another folder with --temp-dir, or raise -Xmx.",
                cause);
    }

    @Override
    public synchronized void close() {
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }
}
