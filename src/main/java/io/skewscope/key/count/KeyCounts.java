package io.skewscope.key.count;

import io.skewscope.base.io.Workers;
import io.skewscope.key.Key;
import io.skewscope.key.KeyVisitor;
import io.skewscope.key.SortedKeys;
import io.skewscope.key.count.BlockStore.Block;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The records and value bytes of each distinct key, on the heap or spilled. It can be traversed any number of times.
 */
public final class KeyCounts implements Counts, AutoCloseable {
    /** A set of distinct keys, few enough to sort in memory. No key is in two parts. */
    record Part(List<Block> blocks, int keys, long records) {}

    private record Entry(Key key, long records, long valueBytes) {}

    private final BlockStore store;
    private final List<Part> parts;

    KeyCounts(BlockStore store, List<Part> parts) {
        this.store = store;
        this.parts = parts;
    }

    @Override
    public KeyCounts ofInput() {
        return this;
    }

    @Override
    public long distinctKeys() {
        return parts.stream().mapToLong(Part::keys).sum();
    }

    public long records() {
        return parts.stream().mapToLong(Part::records).sum();
    }

    /** Visits the keys in an order that differs from run to run. */
    public void forEach(KeyVisitor visitor) {
        parts.forEach(part -> visit(part, visitor));
    }

    /** Shares the keys among one visitor for each core, and returns the visitors. */
    public <V extends KeyVisitor> List<V> fold(Supplier<V> newVisitor) {
        return Workers.fold(parts, newVisitor, (visitor, part) -> visit(part, visitor));
    }

    private void visit(Part part, KeyVisitor visitor) {
        new EntryReader(store, part.blocks).forEach(visitor);
    }

    /** Visits the keys in byte order. */
    public void forEachInOrder(KeyVisitor visitor) {
        Workers.forEach(parts, part -> sort(part, Comparator.naturalOrder()));
        merge(Comparator.naturalOrder(), visitor);
    }

    public SortedKeys sorted() {
        return new SortedKeys() {
            @Override
            public void forEach(KeyVisitor visitor) {
                forEachInOrder(visitor);
            }

            @Override
            public <V extends KeyVisitor> List<V> fold(Supplier<V> newVisitor) {
                return KeyCounts.this.fold(newVisitor);
            }

            @Override
            public <V extends KeyVisitor> void forEachRun(Supplier<V> newVisitor, Consumer<V> inOrder)
                    throws IOException {
                Optional<RangeSort> ranges = RangeSort.of(store, parts);
                if (ranges.isPresent()) {
                    ranges.get().forEach(newVisitor, inOrder);
                } else {
                    SortedKeys.super.forEachRun(newVisitor, inOrder);
                }
            }
        };
    }

    /** Visits the keys in the given order. The comparator is called only on this thread. */
    public void forEachInOrder(Comparator<Key> order, KeyVisitor visitor) {
        parts.forEach(part -> sort(part, order));
        merge(order, visitor);
    }

    private void merge(Comparator<Key> order, KeyVisitor visitor) {
        for (PriorityQueue<EntryReader> heads = heads(order); !heads.isEmpty(); advance(heads)) {
            EntryReader entry = heads.element();
            visitor.visit(entry.key(), entry.records, entry.valueBytes);
        }
    }

    /**
     * Returns a queue of readers over the sorted parts. Each reader holds a block in memory, so if blocks are large,
     * the parts are first merged a few at a time.
     */
    private PriorityQueue<EntryReader> heads(Comparator<Key> order) {
        Deque<List<Block>> runs = parts.stream().map(Part::blocks).collect(Collectors.toCollection(ArrayDeque::new));
        long longest = runs.stream()
                .flatMap(List::stream)
                .mapToLong(block -> block.length)
                .max()
                .orElse(1);
        long atOnce = longest <= BlockStore.PAGE_BYTES ? Long.MAX_VALUE : Math.max(2, store.heapBudget() / 4 / longest);
        while (runs.size() > atOnce) {
            List<Block> merged = new ArrayList<>();
            EntryWriter out = new EntryWriter(store, merged::add);
            for (PriorityQueue<EntryReader> some =
                            heads(Stream.generate(runs::remove).limit(atOnce).toList(), order);
                    !some.isEmpty();
                    advance(some)) {
                EntryReader entry = some.element();
                out.add(entry.array, entry.keyOffset, entry.keyLength, entry.records, entry.valueBytes);
            }
            out.flush();
            runs.add(merged);
        }
        return heads(runs, order);
    }

    private PriorityQueue<EntryReader> heads(Collection<List<Block>> runs, Comparator<Key> order) {
        PriorityQueue<EntryReader> heads = new PriorityQueue<>(Comparator.comparing(EntryReader::key, order));
        for (List<Block> run : runs) {
            EntryReader entry = new EntryReader(store, run);
            if (entry.next()) {
                heads.add(entry);
            }
        }
        return heads;
    }

    private static void advance(PriorityQueue<EntryReader> heads) {
        EntryReader entry = heads.remove();
        if (entry.next()) {
            heads.add(entry);
        }
    }

    /** Receives a key with its records and value bytes in each of two counts. */
    public interface PairVisitor {
        void visit(Key key, long records, long valueBytes, long otherRecords, long otherValueBytes);
    }

    /** Visits each key that either side has once, with zeros for a side that lacks it. */
    public void forEachWith(KeyCounts other, PairVisitor visitor) {
        Stream.of(this, other)
                .forEach(side -> Workers.forEach(side.parts, part -> side.sort(part, Comparator.naturalOrder())));
        PriorityQueue<EntryReader> theirs = other.heads(Comparator.naturalOrder());
        Consumer<@Nullable Key> catchUp = key -> {
            for (; !theirs.isEmpty() && (key == null || theirs.element().key().compareTo(key) < 0); advance(theirs)) {
                visitor.visit(theirs.element().key(), 0, 0, theirs.element().records, theirs.element().valueBytes);
            }
        };
        merge(Comparator.naturalOrder(), (key, records, valueBytes) -> {
            catchUp.accept(key);
            if (!theirs.isEmpty() && theirs.element().key().equals(key)) {
                visitor.visit(key, records, valueBytes, theirs.element().records, theirs.element().valueBytes);
                advance(theirs);
            } else {
                visitor.visit(key, records, valueBytes, 0, 0);
            }
        });
        catchUp.accept(null);
    }

    @Override
    public KeyCounts where(Predicate<Key> kept) {
        KeyCounter counter = newCounter();
        Workers.fold(
                parts,
                counter::newTally,
                (tally, part) -> visit(part, (key, records, valueBytes) -> {
                    if (kept.test(key)) {
                        tally.add(key, records, valueBytes);
                    }
                }));
        return counter.finish();
    }

    private void sort(Part part, Comparator<Key> order) {
        List<Entry> entries = new ArrayList<>(part.keys);
        visit(part, (key, records, valueBytes) -> entries.add(new Entry(key.copy(), records, valueBytes)));
        entries.sort(Comparator.comparing(Entry::key, order));
        store.release(part.blocks);
        EntryWriter sorted = new EntryWriter(store, part.blocks::add);
        for (Entry entry : entries) {
            sorted.add(entry.key.array(), entry.key.offset(), entry.key.length(), entry.records, entry.valueBytes);
        }
        sorted.flush();
    }

    /**
     * Returns the counts under new keys, adding up keys that become equal. If no key changes it returns this object,
     * which otherwise must not be used again.
     */
    @SuppressWarnings("ReferenceEquality") // A function says that it changed nothing by returning its argument.
    public KeyCounts rekeyed(UnaryOperator<Key> newKey) {
        AtomicBoolean changed = new AtomicBoolean();
        Workers.forEach(parts, part -> {
            if (!changed.get()) {
                visit(part, (key, records, valueBytes) -> {
                    if (newKey.apply(key) != key) {
                        changed.lazySet(true);
                    }
                });
            }
        });
        if (!changed.get()) {
            return this;
        }
        KeyCounter counter = new KeyCounter(store);
        Workers.fold(parts, counter::newTally, (tally, part) -> {
            visit(part, (key, records, valueBytes) -> tally.add(newKey.apply(key), records, valueBytes));
            store.release(part.blocks);
        });
        return counter.finish();
    }

    /** An empty counter that shares this one's memory budget and spill file. */
    public KeyCounter newCounter() {
        return new KeyCounter(store);
    }

    @Override
    public void close() {
        parts.forEach(part -> store.release(part.blocks));
    }
}
