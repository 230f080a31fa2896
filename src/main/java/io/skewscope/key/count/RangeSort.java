package io.skewscope.key.count;

import io.skewscope.base.io.Workers;
import io.skewscope.key.Boundaries;
import io.skewscope.key.Key;
import io.skewscope.key.KeyVisitor;
import io.skewscope.key.count.BlockStore.Block;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Sorts all keys on all cores. Keys are dealt into ranges bounded by sampled keys, and each range is sorted in the
 * processor's cache, so ranges are sorted in parallel and need no merge.
 */
final class RangeSort {
    private static final int RANGE_BYTES = 256 << 10;
    private static final int MOST_RANGES = 1024;
    private static final int SAMPLES_FOR_A_RANGE = 32;

    private final BlockStore store;
    private final Boundaries firstKeys;
    private final List<List<Block>> ranges = new ArrayList<>();

    private RangeSort(BlockStore store, List<Key> firstKeys) {
        this.store = store;
        this.firstKeys = new Boundaries(firstKeys);
        while (ranges.size() <= firstKeys.size()) {
            ranges.add(Collections.synchronizedList(new ArrayList<>()));
        }
    }

    /**
     * Moves the keys into ranges, which uses up the parts. Returns empty instead if keys are so long or so many that a
     * range would not fit the heap.
     */
    static Optional<RangeSort> of(BlockStore store, List<KeyCounts.Part> parts) {
        LongSummaryStatistics blocks = parts.stream()
                .flatMap(part -> part.blocks().stream())
                .mapToLong(block -> block.length)
                .summaryStatistics();
        int count = (int) Math.min(MOST_RANGES, 1 + blocks.getSum() / RANGE_BYTES);
        if (blocks.getMax() > BlockStore.PAGE_BYTES
                || blocks.getSum() / count > store.heapBudget() / (32L * Workers.count())) {
            return Optional.empty();
        }
        // A part's keys were not chosen by their order, so whole parts are a fair sample.
        List<Key> sample = new ArrayList<>();
        for (Iterator<KeyCounts.Part> each = parts.iterator();
                each.hasNext() && count > 1 && sample.size() < count * SAMPLES_FOR_A_RANGE; ) {
            KeyCounts.Part part = each.next();
            int step = 1 + part.keys() / (count * SAMPLES_FOR_A_RANGE);
            int seen = 0;
            for (EntryReader entry = new EntryReader(store, part.blocks()); entry.next(); ) {
                if (seen++ % step == 0) {
                    sample.add(entry.key().copy());
                }
            }
        }
        Collections.sort(sample);
        RangeSort sort = new RangeSort(
                store,
                IntStream.range(1, count)
                        .mapToObj(range -> sample.get((int) ((long) range * sample.size() / count)))
                        .toList());
        Workers.fold(parts, sort::writers, sort::deal)
                .forEach(writers -> Arrays.stream(writers).forEach(EntryWriter::flush));
        return Optional.of(sort);
    }

    private EntryWriter[] writers() {
        return ranges.stream().map(range -> new EntryWriter(store, range::add)).toArray(EntryWriter[]::new);
    }

    private void deal(EntryWriter[] writers, KeyCounts.Part part) {
        new EntryReader(store, part.blocks())
                .forEach((key, records, valueBytes) -> writers[firstKeys.rangeOf(key)].add(
                        key.array(), key.offset(), key.length(), records, valueBytes));
        store.release(part.blocks());
    }

    /**
     * Gives each range's keys, in order, to one core's visitor. That visitor is then passed to {@code inOrder}, one
     * range after the other.
     */
    <V extends KeyVisitor> void forEach(Supplier<V> newVisitor, Consumer<V> inOrder) {
        record Worker<V>(SortedRange keys, V visitor) {}
        List<CompletableFuture<Boolean>> turns = Stream.generate(CompletableFuture<Boolean>::new)
                .limit(ranges.size() + 1L)
                .toList();
        turns.get(0).complete(true);
        Workers.fold(
                IntStream.range(0, ranges.size()).boxed().toList(),
                () -> new Worker<>(new SortedRange(), newVisitor.get()),
                (worker, range) -> {
                    try {
                        worker.keys.visit(new EntryReader(store, ranges.get(range)), worker.visitor);
                        store.release(ranges.get(range));
                        if (turns.get(range).join()) {
                            inOrder.accept(worker.visitor);
                            turns.get(range + 1).complete(true);
                        }
                    } finally {
                        turns.get(range + 1).complete(false);
                    }
                });
    }
}
