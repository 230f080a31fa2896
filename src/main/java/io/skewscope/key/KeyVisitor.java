package io.skewscope.key;

/** Receives a key with its record count and its value bytes. A value of size V counts as {@code vint(V) + V} bytes. */
public interface KeyVisitor {
    void visit(Key key, long records, long valueBytes);
}
