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
    /** One instance, for one thread. */
    interface Instance {
        /**
         * The partition for a record, or a {@link PartitionFailure}.
         *
         * @param value null for an empty value
         */
        int partition(Key key, @Nullable Key value);

        /** For a record whose value is not known. A class that reads the value is refused, since any answer would be a guess. */
        int partitionByKey(Key key);

        /** Empty where the class fails on it, or can't take the value. */
        default OptionalInt tryPartition(Key key, @Nullable Key value) {
            try {
                return OptionalInt.of(partition(key, value));
            } catch (PartitionFailure | BadRow e) {
                return OptionalInt.empty();
            }
        }
    }

    /** Each of those keys, with that value, at each of those counts. */
    record Question(
            List<Integer> counts, List<Key> keys, @Nullable Key value) {}

    String title();

    KeyFormat format();

    /** False for a class of the engine's own, which is called only because the keys are the user's. */
    boolean mayReadValues();

    /** The value's type, if the class declares one that text can be made into. */
    Optional<? extends KeyType> valueType();

    boolean takesNoValue();

    /** The serialized size of every value, if the declared class fixes it. */
    OptionalInt valueSize();

    /** Another map task's instance, with static fields of its own. */
    Instance newCaller(int reducers);

    /** Another instance in the same task. Its enums and other static objects keep their identity hashes. */
    Instance newInstance(int reducers);

    /** The same class as the map task with that number has it. */
    UserCode inMapTask(int number);

    /** For each count, each key's partition; empty where the class fails. */
    default List<OptionalInt> answer(Question question) {
        List<OptionalInt> answers = new ArrayList<>();
        for (int count : question.counts) {
            try {
                Instance caller = newCaller(count);
                question.keys.forEach(key -> answers.add(caller.tryPartition(key, question.value)));
            } catch (PartitionFailure notForThisCount) {
                answers.addAll(Collections.nCopies(question.keys.size(), OptionalInt.empty()));
            }
        }
        return answers;
    }

    /** The same from a JVM with other identity hashes. */
    List<OptionalInt> answerInSecondJvm(Question question, Path scratch) throws IOException;
}
