package io.skewscope.partition;

import io.skewscope.keys.Key;
import io.skewscope.keys.KeyType;
import java.util.List;

/** The split points of a {@code _partition.lst}. */
public record PartitionFile(String name, KeyType type, List<Key> points) {}
