package io.skewscope.job.jar.sample;

import io.skewscope.key.Key;

/** One serialized record on its way to a reducer. */
public record Shuffled(Key key, Key value) {

    Shuffled copy() {
        return new Shuffled(key.copy(), value.copy());
    }
}
