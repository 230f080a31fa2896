package io.skewscope.advice.check;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.base.error.UserException;
import io.skewscope.base.error.Warning;
import io.skewscope.engine.partition.UserCode;
import io.skewscope.key.Key;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;

/** Checks that a partitioner gives the same partitions in another JVM, as it must in another task. */
public final class Stability {
    /** With few reducers, two JVMs could agree by luck, so this large count is tried too. */
    static final int WIDE_COUNT = 1009;

    private Stability() {}

    /** Adds a violation if the JVMs disagree, and returns a warning if the second JVM could not be run. */
    public static Optional<Warning> compare(UserCode user, TestKeys testKeys, Path scratch, Violations violations) {
        List<Key> keys = testKeys.keys();
        UserCode.Question question = new UserCode.Question(
                List.of(testKeys.reducers(), WIDE_COUNT),
                keys,
                testKeys.values().stream().findFirst().orElse(null));
        FutureTask<List<OptionalInt>> asking = new FutureTask<>(() -> user.answerInSecondJvm(question, scratch));
        new Thread(asking, "second-jvm").start();
        List<OptionalInt> here = user.answer(question);
        List<OptionalInt> there;
        try {
            there = asking.get();
        } catch (ExecutionException | InterruptedException e) {
            if (e.getCause() instanceof UserException stoppedByGuard) {
                throw stoppedByGuard;
            }
            return Optional.of(Warning.of(
                    "A second JVM could not be asked (%s), so stability was not checked.",
                    UserException.reason(requireNonNullElse(e.getCause(), e))));
        }
        IntStream.range(0, here.size())
                .filter(at -> !here.get(at).equals(there.get(at)))
                .findFirst()
                .ifPresent(at -> violations.add(Violation.unstable(
                        question.counts().get(at / keys.size()),
                        user.format().label(keys.get(at % keys.size())),
                        here.get(at),
                        there.get(at))));
        return Optional.empty();
    }
}
