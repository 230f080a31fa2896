package io.skewscope.advice.check;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.Warning;
import io.skewscope.engine.partition.PartitionFailure;
import io.skewscope.engine.partition.UserCode;
import io.skewscope.key.Key;
import io.skewscope.key.KeyVisitor;
import io.skewscope.key.count.KeyCounter;
import io.skewscope.key.count.KeyCounts;
import io.skewscope.key.count.PlacedCounts;
import io.skewscope.key.count.PlacedKey;
import io.skewscope.key.count.Tally;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds keys that go to more than one partition, depending on the record's value, the order of calls or chance. */
public final class SplitKeys {
    private static final int ROUNDS = 3;
    private static final List<Key> MADE_UP_VALUES =
            Stream.of("1", "2", "37", "skew").map(Key::of).toList();

    private final UserCode user;
    private final int reducers;
    private final Set<Key> allowed;
    private final Violations violations;
    private final Set<Key> allowedAndSplit = ConcurrentHashMap.newKeySet();

    public SplitKeys(UserCode user, int reducers, Set<Key> allowed, Violations violations) {
        this.user = user;
        this.reducers = reducers;
        this.allowed = allowed;
        this.violations = violations;
    }

    /** Reports the keys whose records in the data went to more than one partition. */
    public void inData(PlacedCounts placed) {
        KeyCounter counter = placed.newCounter();
        placed.fold(() -> {
            Tally tally = counter.newTally();
            return (PlacedCounts.Visitor) (key, partition, records, valueBytes) -> {
                if (partition != PlacedKey.FAILED) {
                    tally.add(key, 1, 0);
                }
            };
        });
        try (KeyCounts pieces = counter.finish()) {
            pieces.fold(() -> (KeyVisitor) (key, partitions, none) -> {
                if (partitions > 1) {
                    report(key, "goes to " + partitions + " partitions, so its records would not meet");
                }
            });
        }
    }

    /**
     * Partitions the keys again in another order and with other values, which also catches keys that occur only once.
     *
     * @param values values from the data, if there are any
     * @return whether the same key and value always got the same partition, apart from the allowed keys
     */
    public boolean onRepeat(List<Key> keys, List<Key> values) {
        Key usual = values.isEmpty() ? null : values.get(0);
        List<UserCode.Instance> callers = List.of(user.newInstance(reducers), user.newInstance(reducers));
        Map<Key, Integer> firstAnswers = new HashMap<>();
        Set<Key> byOrder = new TreeSet<>();
        for (int round = 0; round < ROUNDS; round++) {
            for (int at = 0; at < keys.size(); at++) {
                Key key = keys.get(round == 1 ? keys.size() - 1 - at : at);
                compare(key, callers.get(round % 2).tryPartition(key, usual), firstAnswers, byOrder);
            }
        }
        byOrder.addAll(betweenTasks(keys, usual));
        Set<Key> byValue = new TreeSet<>();
        for (Key value : values.size() > 1 ? values : MADE_UP_VALUES) {
            keys.forEach(key -> compare(key, callers.get(0).tryPartition(key, value), firstAnswers, byValue));
        }
        byValue.removeAll(byOrder);
        // A split seen in the data itself is the better evidence, so it is not replaced.
        boolean shownByData = violations.has(Violation.Kind.SPLIT_KEY);
        Predicate<Key> worthReporting = key -> !shownByData || allowed.contains(key);
        byOrder.stream()
                .filter(worthReporting)
                .forEach(key -> report(
                        key,
                        "gets another partition when it is asked again: that depends on order, chance or the task"));
        byValue.stream()
                .filter(worthReporting)
                .forEach(key -> report(key, "gets different partitions with different values"));
        return allowed.containsAll(byOrder);
    }

    /**
     * Returns the keys that another map task partitions differently when it meets them in another order. Static fields
     * start afresh in each task, but so do identity hashes, so if even two identical tasks disagree this returns no
     * keys and leaves the fault to the check in a second JVM.
     */
    private Set<Key> betweenTasks(List<Key> keys, @Nullable Key value) {
        List<Key> reversed = new ArrayList<>(keys);
        Collections.reverse(reversed);
        Map<Key, Integer> firstAnswers = new HashMap<>();
        Set<Key> inLikeTasks = new TreeSet<>();
        for (UserCode.Instance caller :
                List.of(user.newInstanceInOtherTask(reducers), user.newInstanceInOtherTask(reducers))) {
            keys.forEach(key -> compare(key, caller.tryPartition(key, value), firstAnswers, inLikeTasks));
        }
        Set<Key> inAnotherTask = new TreeSet<>();
        UserCode.Instance other = user.inMapTask(1).newInstanceInOtherTask(reducers);
        reversed.forEach(key -> compare(key, other.tryPartition(key, value), firstAnswers, inAnotherTask));
        // With few keys and reducers, identity hashes agree by luck; a large count rules that out.
        return inLikeTasks.isEmpty() && (inAnotherTask.isEmpty() || likeTasksAgreeWidely(keys, value))
                ? inAnotherTask
                : Set.of();
    }

    private boolean likeTasksAgreeWidely(List<Key> keys, @Nullable Key value) {
        try {
            List<UserCode.Instance> callers = List.of(
                    user.newInstanceInOtherTask(Stability.WIDE_COUNT),
                    user.newInstanceInOtherTask(Stability.WIDE_COUNT));
            return keys.stream()
                    .allMatch(key -> callers.get(0)
                            .tryPartition(key, value)
                            .equals(callers.get(1).tryPartition(key, value)));
        } catch (PartitionFailure notForThatCount) {
            return true;
        }
    }

    private static void compare(Key key, OptionalInt answer, Map<Key, Integer> firstAnswers, Set<Key> differing) {
        if (answer.isPresent() && firstAnswers.computeIfAbsent(key, first -> answer.getAsInt()) != answer.getAsInt()) {
            differing.add(key);
        }
    }

    private void report(Key key, String how) {
        if (allowed.contains(key)) {
            allowedAndSplit.add(key.copy());
            return;
        }
        violations.add(Violation.splitKey(reducers, user.format().label(key), how));
    }

    /** Returns a reminder for each key that the user allowed to be split. */
    public List<Warning> warnings() {
        return allowed.stream()
                .sorted()
                .map(key -> allowedAndSplit.contains(key)
                        ? Warning.of(
                                "%s is split, as %s permits. Several reducers will each write a part of its result: merge them in a second stage or, in a join, replicate the other side.",
                                user.format().label(key).quoted(), Setting.ALLOW_SPLIT)
                        : Warning.of(
                                "%s was not seen to be split, so %s has no effect on it.",
                                user.format().label(key).quoted(), Setting.ALLOW_SPLIT))
                .toList();
    }
}
