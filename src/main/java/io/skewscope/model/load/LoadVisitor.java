package io.skewscope.model.load;

import io.skewscope.key.Key;
import org.jspecify.annotations.Nullable;

/** Receives a key with the records and bytes that it puts on the reducers, counting both sides of a join. */
public interface LoadVisitor {
    void visit(Key key, double records, double bytes, @Nullable JoinLoad joined);
}
