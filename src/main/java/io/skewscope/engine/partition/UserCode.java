package io.skewscope.engine.partition;

import io.skewscope.base.error.BadRow;
import io.skewscope.key.Key;
import io.skewscope.key.KeyFormat;
import io.skewscope.key.KeyType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** A partitioner of the user's own, which can be called as map tasks would call it. */
public interface UserCode {
    /** One instance of the user's class, for use by one thread. */
    interface Instance {
        /**
         * Returns the partition for a record, or throws a {@link PartitionFailure}.
         *
         * @param value the record's value, or null for an empty value
         */
        int partition(Key key, @Nullable Key value);

        /**
         * Returns the partition for a record whose value is unknown. This fails if the class reads the value, since any
         * answer would be a guess.
         */
        int partitionByKey(Key key);

        /** Returns the partition, or empty if the class fails on the record or can't take the value. */
        default OptionalInt tryPartition(Key key, @Nullable Key value) {
            try {
                return OptionalInt.of(partition(key, value));
            } catch (PartitionFailure | BadRow e) {
                return OptionalInt.empty();
            }
        }
    }

    /** A request to partition each key, with the given value, for each of the reducer counts. */
    record Question(
            List<Integer> counts, List<Key> keys, @Nullable Key value) {}

    String title();

    KeyFormat format();

    /** Returns false for one of the engine's own classes, which is called only because the key class is the user's. */
    boolean mayReadValues();

    /** Returns the value's type, if the class declares one that text can be converted to. */
    Optional<? extends KeyType> valueType();

    boolean takesNoValue();

    /** Returns the serialized size of every value, if the declared class has a fixed size. */
    OptionalInt valueSize();

    /** Creates an instance as another map task would have it, with static fields of its own. */
    Instance newInstanceInOtherTask(int reducers);

    /** Creates another instance in the same task. Its enums and other static objects keep their identity hashes. */
    Instance newInstance(int reducers);

    /** Returns the same class, configured as in the map task with the given number. */
    UserCode inMapTask(int number);

    /** Returns each key's partition for each reducer count in turn. An entry is empty where the class fails. */
    default List<OptionalInt> answer(Question question) {
        List<OptionalInt> answers = new ArrayList<>();
        for (int count : question.counts) {
            try {
                Instance caller = newInstanceInOtherTask(count);
                question.keys.forEach(key -> answers.add(caller.tryPartition(key, question.value)));
            } catch (PartitionFailure notForThisCount) {
                answers.addAll(Collections.nCopies(question.keys.size(), OptionalInt.empty()));
            }
        }
        return answers;
    }

    /** Runs {@link #answer} in a JVM with different identity hashes. */
    List<OptionalInt> answerInSecondJvm(Question question, Path scratch) throws IOException;
}
