package io.skewscope.engine.classes;

import io.skewscope.key.Key;
import java.io.IOException;
import java.util.function.BiPredicate;
import org.apache.commons.lang3.function.Failable;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.mapred.JobConf;

/**
 * Says whether a reducer takes two serialized keys as one group. The new API's reducer compares bytes and the old
 * API's compares objects, and a comparator may override only one of those methods. It is for one thread.
 */
public final class SameGroup implements BiPredicate<Key, Key> {
    private final RawComparator<Object> grouping;
    private final boolean comparesBytes;
    private final ObjectReader left;
    private final ObjectReader right;

    @SuppressWarnings("unchecked") // The comparator only receives the job's own keys.
    public SameGroup(JobConf conf) throws IOException {
        grouping = conf.getOutputValueGroupingComparator();
        comparesBytes = conf.getUseNewReducer();
        left = new ObjectReader(conf.getMapOutputKeyClass(), conf);
        right = new ObjectReader(conf.getMapOutputKeyClass(), conf);
    }

    /** Compares two serialized keys by one of the job's comparators. */
    public static int compareBytes(RawComparator<?> order, Key one, Key other) {
        return order.compare(one.array(), one.offset(), one.length(), other.array(), other.offset(), other.length());
    }

    @Override
    public boolean test(Key first, Key next) {
        if (first.equals(next)) {
            return true;
        }
        return comparesBytes
                ? compareBytes(grouping, first, next) == 0
                : Failable.get(() -> grouping.compare(left.read(first), right.read(next))) == 0;
    }
}
