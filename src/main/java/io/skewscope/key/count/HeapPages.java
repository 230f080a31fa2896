package io.skewscope.key.count;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Allocates heap space for blocks, up to a budget. Full pages are cut from large arrays and reused, since the collector
 * leaves a large array in place but would copy thousands of small ones several times.
 */
final class HeapPages {
    private static final int MOST_SLAB_BYTES = 8 << 20;
    private static final int FEWEST_SLABS = 16;

    /** Where a block's bytes are. */
    @SuppressWarnings("ArrayRecordComponent") // A place refers to one particular array.
    record Place(byte[] array, int offset) {}

    private final long budget;
    private final int pagesInASlab;
    private final Deque<Place> freePages = new ArrayDeque<>();
    private long used;

    HeapPages(long budget) {
        this.budget = budget;
        long slabBytes = Math.min(MOST_SLAB_BYTES, Long.highestOneBit(budget / FEWEST_SLABS));
        // A slab is one page short of a power of two, so that with its header it still fits the collector's regions.
        pagesInASlab = (int) Math.max(1, slabBytes / BlockStore.PAGE_BYTES - 1);
    }

    /** Copies the first {@code length} bytes, or returns null if the budget has no room for them. */
    @Nullable
    Place keep(byte[] bytes, int length) {
        if (!takesAPage(length)) {
            return charge(length) ? new Place(Arrays.copyOf(bytes, length + KeyBatch.PADDING), 0) : null;
        }
        Place page = freePage();
        if (page != null) {
            System.arraycopy(bytes, 0, page.array, page.offset, length);
        }
        return page;
    }

    synchronized void release(Place place, int length) {
        if (takesAPage(length)) {
            freePages.push(place);
        } else {
            used -= length;
        }
    }

    private static boolean takesAPage(int length) {
        return length > BlockStore.PAGE_BYTES / 2 && length <= BlockStore.PAGE_BYTES;
    }

    private synchronized @Nullable Place freePage() {
        if (freePages.isEmpty() && charge(pagesInASlab * BlockStore.PAGE_BYTES)) {
            byte[] slab = new byte[pagesInASlab * BlockStore.PAGE_BYTES + KeyBatch.PADDING];
            for (int page = 0; page < pagesInASlab; page++) {
                freePages.add(new Place(slab, page * BlockStore.PAGE_BYTES));
            }
        }
        return freePages.poll();
    }

    private synchronized boolean charge(int bytes) {
        if (used + bytes > budget) {
            return false;
        }
        used += bytes;
        return true;
    }
}
