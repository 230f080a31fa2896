package io.skewscope.engine;

import io.skewscope.key.Key;
import io.skewscope.key.KeyFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The format of keys that the engine has counted and hashed itself, as Spark does for a query. Only this format can make such keys. */
public interface QueryKeyFormat extends KeyFormat {
    /** A key with those values, which are null or text, and the hash that the engine gave it. */
    Key key(List<@Nullable String> values, int hash);

    /** One entry for that many keys which are not listed, and whose hashes leave that remainder. Each bundle has a number of its own. */
    Key bundle(int number, int remainder, long keys);

    /** How many keys a bundle stands for; 0 for a key that is listed. */
    long keysIn(Key key);
}
