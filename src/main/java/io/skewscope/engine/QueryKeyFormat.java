package io.skewscope.engine;

import io.skewscope.key.Key;
import io.skewscope.key.KeyFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The format of keys that the engine has counted and hashed itself, as Spark does for a query. Only this format can
 * make such keys.
 */
public interface QueryKeyFormat extends KeyFormat {
    /** Returns a key with the given values, each text or null, and the hash that the engine computed for it. */
    Key key(List<@Nullable String> values, int hash);

    /**
     * Returns one entry that stands for {@code keys} unlisted keys whose hashes leave the given remainder. Each bucket
     * needs a distinct {@code number}.
     */
    Key bucket(int number, int remainder, long keys);

    /** Returns how many keys a bucket stands for, or 0 for a listed key. */
    long keysIn(Key key);
}
