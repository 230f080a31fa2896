package io.skewscope.key;

import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Keys as they were spelled, in byte order. They can be visited repeatedly until {@link #forEachRun} is called. */
public interface SortedKeys {
    void forEach(KeyVisitor visitor) throws IOException;

    /** Shares the keys, in any order, among one or more visitors, and returns the visitors. */
    default <V extends KeyVisitor> List<V> fold(Supplier<V> newVisitor) throws IOException {
        V only = newVisitor.get();
        forEach(only);
        return List.of(only);
    }

    /**
     * Gives runs of consecutive keys to visitors, possibly in parallel. After each run, its visitor is passed to
     * {@code inOrder}, in key order.
     */
    default <V extends KeyVisitor> void forEachRun(Supplier<V> newVisitor, Consumer<V> inOrder) throws IOException {
        V only = newVisitor.get();
        forEach((key, records, valueBytes) -> {
            only.visit(key, records, valueBytes);
            inOrder.accept(only);
        });
    }
}
