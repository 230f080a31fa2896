package io.skewscope.job.jar.sample;

import io.skewscope.key.Key;

/**
 * One serialized record on its way to a reducer.
 *
 * @param map the number of the map that wrote it, or -1
 */
public record Shuffled(Key key, Key value, int map) {
    public Shuffled(Key key, Key value) {
        this(key, value, -1);
    }

    Shuffled copy() {
        return new Shuffled(key.copy(), value.copy(), map);
    }
}
