package io.skewscope.key;

import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Keys as they were spelled, in the order of their bytes. They can be visited again, until they have been in stretches. */
public interface SortedKeys {
    void forEach(KeyVisitor visitor) throws IOException;

    /** In any order, shared among as many visitors as it returns. */
    default <V extends KeyVisitor> List<V> fold(Supplier<V> newVisitor) throws IOException {
        V only = newVisitor.get();
        forEach(only);
        return List.of(only);
    }

    /** Gives stretches of keys to visitors, perhaps side by side, and passes each visitor on in order once it has had its stretch. */
    default <V extends KeyVisitor> void inStretches(Supplier<V> newVisitor, Consumer<V> inOrder) throws IOException {
        V only = newVisitor.get();
        forEach((key, records, valueBytes) -> {
            only.visit(key, records, valueBytes);
            inOrder.accept(only);
        });
    }
}
