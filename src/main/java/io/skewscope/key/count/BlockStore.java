package io.skewscope.key.count;

import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.key.count.HeapPages.Place;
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
import org.jspecify.annotations.Nullable;

/**
 * Keeps blocks of counts on the heap up to a budget, and in one spill file past it.
 *
 * <p>The file is opened to be deleted on close, which on Unix unlinks it at once, so not even {@code kill -9} leaves it
 * behind. Freed pages are used again, so the file grows with distinct keys and not with rows.
 */
public final class BlockStore implements AutoCloseable {
    static final int PAGE_BYTES = 8 << 10;

    /** A block above this share of the budget is spilled at once, since the collector may give it twice its size. */
    private static final int LARGEST_SHARE = 256;

    private final Path folder;
    private final long heapBudget;
    private final HeapPages heap;
    private final Deque<Long> freePages = new ArrayDeque<>();
    private @Nullable FileChannel file;
    private long fileSize;

    /** A block of stored entries, either on the heap or at a position in the spill file. */
    static final class Block {
        private final @Nullable Place onHeap;
        private final long position;
        final int length;

        private Block(@Nullable Place onHeap, long position, int length) {
            this.onHeap = onHeap;
            this.position = position;
            this.length = length;
        }
    }

    /** Uses a third of the heap as the budget, which leaves room for tables, chunks and the collector. */
    public BlockStore(Path folder) {
        this(folder, Runtime.getRuntime().maxMemory() / 3);
    }

    public BlockStore(Path folder, long heapBudget) {
        this.folder = folder;
        this.heapBudget = heapBudget;
        heap = new HeapPages(heapBudget);
    }

    long heapBudget() {
        return heapBudget;
    }

    /** Stores a copy of the first {@code length} bytes as a block. */
    Block keep(byte[] bytes, int length) {
        Place onHeap = length > heapBudget / LARGEST_SHARE && length > PAGE_BYTES ? null : heap.keep(bytes, length);
        if (onHeap != null) {
            return new Block(onHeap, 0, length);
        }
        try {
            long position = reserve(length);
            ByteBuffer buffer = ByteBuffer.wrap(bytes, 0, length);
            while (buffer.hasRemaining()) {
                buffer.position(buffer.position() + file().write(piece(buffer), position + buffer.position()));
            }
            return new Block(null, position, length);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Returns the block's bytes, which are valid until the block is released. */
    Place read(Block block) {
        if (block.onHeap != null) {
            return block.onHeap;
        }
        byte[] bytes = new byte[block.length + KeyBatch.PADDING];
        ByteBuffer buffer = ByteBuffer.wrap(bytes, 0, block.length);
        try {
            while (buffer.hasRemaining()) {
                int read = file().read(piece(buffer), block.position + buffer.position());
                if (read < 0) {
                    throw new EOFException("the spill file is cut short");
                }
                buffer.position(buffer.position() + read);
            }
        } catch (IOException e) {
            throw failure(e);
        }
        return new Place(bytes, 0);
    }

    /**
     * Returns at most 1 MiB of the buffer, since a channel copies through native memory of the buffer's size and keeps
     * that memory for each thread.
     */
    private static ByteBuffer piece(ByteBuffer buffer) {
        return buffer.slice(buffer.position(), Math.min(buffer.remaining(), 1 << 20));
    }

    /** Frees the blocks and empties their list. */
    synchronized void release(List<Block> blocks) {
        for (Block block : blocks) {
            if (block.onHeap != null) {
                heap.release(block.onHeap, block.length);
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
                Message.of(
                        "%s: the counts don't fit the heap and can't spill here: %s. Free some space, name another"
                                + " folder with %s, or raise -Xmx.",
                        folder, UserException.reason(cause), Setting.TEMP_DIR),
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
