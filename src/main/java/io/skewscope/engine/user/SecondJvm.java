package io.skewscope.engine.user;

import io.skewscope.base.classes.ClassPaths;
import io.skewscope.base.io.Serialized;
import io.skewscope.engine.JobProperties;
import io.skewscope.engine.hadoop.key.WritableKeys;
import io.skewscope.engine.hadoop.key.WritableType;
import io.skewscope.engine.partition.UserCode;
import io.skewscope.engine.partition.Watchdog;
import io.skewscope.key.Key;
import io.skewscope.key.KeyFormat;
import io.skewscope.sandbox.Child;
import io.skewscope.sandbox.GuardedJvm;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Computes keys' partitions in another JVM. A small program gets the same identity hashes in every run, while the tasks
 * of a real job don't, so the second JVM is started with different identity hashes.
 */
public final class SecondJvm {
    private static final int TIMEOUT_SECONDS = 60;
    private static final String QUESTION = "question";
    private static final String ANSWERS = "answers";
    private static final List<String> OTHER_HASHES = List.of(
            "-XX:+IgnoreUnrecognizedVMOptions",
            "-XX:+UnlockExperimentalVMOptions",
            "-XX:hashCode=3",
            "-XX:TieredStopAtLevel=1");

    /** The form in which a question is sent to the second JVM. */
    @SuppressWarnings("ArrayRecordComponent") // This record is never compared.
    private record SerializedQuestion(ClassSpec spec, List<Integer> counts, List<byte[]> keys, byte @Nullable [] value)
            implements Serializable {}

    private SecondJvm() {}

    /**
     * Runs in the second JVM. It reads a question from its folder and writes the answers there, with -1 for a failure.
     */
    public static void main(String[] arguments) throws IOException {
        Child child = Child.attach(arguments);
        SerializedQuestion asked =
                Serialized.read(Files.readAllBytes(child.folder().resolve(QUESTION)), SerializedQuestion.class);
        child.guard().coverWholeJvm();
        // Any format will do, since only failure messages use it and they are not sent back.
        KeyFormat format = new WritableKeys(List.of(WritableType.BYTES), "", List.of());
        UserCode user = new UserPartitioner(
                asked.spec, format, new JobProperties(Map.of(), Map.of()), new Watchdog(child.guard()));
        List<OptionalInt> answers = user.answer(new UserCode.Question(
                asked.counts,
                asked.keys.stream().map(Key::of).toList(),
                asked.value == null ? null : Key.of(asked.value)));
        Files.write(
                child.folder().resolve(ANSWERS),
                answers.stream()
                        .map(answer -> Integer.toString(answer.orElse(-1)))
                        .toList());
        Child.halt(0);
    }

    static List<OptionalInt> ask(UserPartitioner user, UserCode.Question question, Path scratch) throws IOException {
        Path asked = scratch.resolve(QUESTION);
        Path answered = scratch.resolve(ANSWERS);
        Key value = question.value();
        Files.write(
                asked,
                Serialized.write(new SerializedQuestion(
                        user.spec(),
                        question.counts(),
                        question.keys().stream().map(Key::toBytes).toList(),
                        value == null ? null : value.toBytes())));
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(TIMEOUT_SECONDS);
        GuardedJvm jvm = new GuardedJvm(
                scratch,
                ClassPaths.split(List.of(System.getProperty("java.class.path"))),
                user.guard().allowed());
        int exitCode = jvm.run(SecondJvm.class, Path.of("").toAbsolutePath(), OTHER_HASHES, () -> {
            if (System.nanoTime() - deadline > 0) {
                throw new CancellationException("it did not answer in " + TIMEOUT_SECONDS + " seconds");
            }
        });
        if (!Files.exists(answered)) {
            throw new IOException("it exited with " + exitCode);
        }
        return Files.readAllLines(answered).stream()
                .map(line -> line.equals("-1") ? OptionalInt.empty() : OptionalInt.of(Integer.parseInt(line)))
                .toList();
    }
}
