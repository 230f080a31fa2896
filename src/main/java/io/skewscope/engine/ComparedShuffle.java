package io.skewscope.engine;

import io.skewscope.key.Key;
import java.util.function.UnaryOperator;

/** A shuffle that uses a job's own comparators, with the function that serializes the data's keys for them. */
public record ComparedShuffle(SerializedShuffle shuffle, UnaryOperator<Key> serializer) {}
