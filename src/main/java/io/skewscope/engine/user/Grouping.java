package io.skewscope.engine.user;

import io.skewscope.base.error.UserException;
import io.skewscope.base.text.Printable;
import io.skewscope.engine.SerializedShuffle;
import io.skewscope.engine.classes.ObjectReader;
import io.skewscope.engine.classes.SameGroup;
import io.skewscope.engine.partition.Failures;
import io.skewscope.key.Group;
import io.skewscope.key.Key;
import io.skewscope.key.Numbers;
import io.skewscope.key.count.KeyCounter;
import io.skewscope.key.count.PlacedCounts;
import io.skewscope.key.count.Tally;
import java.io.IOException;
import java.util.Arrays;
import java.util.Objects;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.commons.lang3.function.Failable;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.mapred.JobConf;
import org.jspecify.annotations.Nullable;

/**
 * Sorts serialized keys with the job's sort comparator, and groups them with its grouping comparator, as its reducers
 * do.
 */
final class Grouping implements PlacedCounts.Visitor {
    private static final int LONGEST_TEXT = 1000;

    private final SameGroup sameGroup;
    private final ObjectReader reader;
    private final PlacedCounts.Visitor counts;

    /** The last key sent to each reducer. A reducer compares only the keys that it receives. */
    private final @Nullable Key[] lastOn;

    private final long[] groupsOn;
    private @Nullable Key last;
    private Key group = Key.EMPTY;
    private long groups;

    private Grouping(JobConf conf, int reducers, Tally tally) throws IOException {
        counts = PlacedCounts.adder(tally);
        sameGroup = new SameGroup(conf);
        reader = new ObjectReader(conf.getMapOutputKeyClass(), conf);
        lastOn = new Key[reducers];
        groupsOn = new long[reducers];
    }

    static SerializedShuffle.Grouped of(PlacedCounts serialized, JobConf conf, int reducers) {
        KeyCounter counter = serialized.newCounter();
        try (serialized) {
            RawComparator<?> sort = conf.getOutputKeyComparator();
            Grouping grouping = new Grouping(conf, reducers, counter.newTally());
            serialized.forEachInOrder((key, other) -> SameGroup.compareBytes(sort, key, other), grouping);
            return new SerializedShuffle.Grouped(
                    new PlacedCounts(counter.finish()),
                    Arrays.stream(grouping.groupsOn).boxed().toList());
        } catch (UserException e) {
            throw e;
        } catch (IOException | RuntimeException | LinkageError e) {
            Throwable root = ExceptionUtils.getRootCause(e);
            if (root instanceof ClassNotFoundException) {
                throw Failures.missing("Sorting the job's keys", root);
            }
            throw new UserException(
                    "Sorting the job's keys failed with " + root.getClass().getSimpleName() + " ("
                            + Printable.escaped(UserException.reason(root)) + ")" + Failures.line(root)
                            + ". Check its key class and its comparators.",
                    e);
        }
    }

    @Override
    public void visit(Key visited, int partition, long records, long valueBytes) {
        Key key = visited.copy();
        Key before = last;
        boolean starts = !together(before, key);
        if (starts) {
            group = Group.of(groups++, key, text(key));
        }
        last = key;
        if (partition >= 0) {
            Key own = lastOn[partition];
            groupsOn[partition] +=
                    (key.equals(own) || (Objects.equals(own, before) ? !starts : together(own, key))) ? 0 : 1;
            lastOn[partition] = key;
        }
        // The key's size is added to the value bytes, less the one length byte already counted for a group.
        counts.visit(
                group, partition, records, valueBytes + records * (Numbers.vintSize(key.length()) + key.length() - 1));
    }

    private boolean together(@Nullable Key first, Key next) {
        return first != null && sameGroup.test(first, next);
    }

    /** Returns the key's text. A class without its own {@code toString} is shown by its fields. */
    private String text(Key key) {
        return StringUtils.truncate(ObjectText.of(Failable.get(() -> reader.read(key))), LONGEST_TEXT);
    }
}
