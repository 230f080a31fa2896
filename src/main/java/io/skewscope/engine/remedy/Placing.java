package io.skewscope.engine.remedy;

/** What a job's own placing of keys may mean for its result. */
public enum Placing {
    /** The engine places keys, and promises the same result wherever they go. */
    BY_THE_ENGINE,

    /** A partitioner only spreads whole keys. */
    HASHED,

    /** A partitioner hashes a part of each key, and so keeps together the keys that share that part. */
    BY_PREFIX,

    /** Each partition is a range of keys between split points. */
    RANGES,

    /** The partitioner is the user's own class, which may keep anything together or in order. */
    OWN_CLASS,

    /** Readers of the output find a key's file with the job's partitioner, as they do for MapFiles. */
    LOOKED_UP
}
