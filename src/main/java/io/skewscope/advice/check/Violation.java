package io.skewscope.advice.check;

import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.engine.partition.PartitionFailure;
import io.skewscope.key.KeyLabel;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** One way in which a partitioner fails to send each key to one valid partition, with a key that shows it and the usual fix. */
public record Violation(Kind kind, int reducers, @Nullable KeyLabel key, String finding, Message fix) {
    public enum Kind {
        OUT_OF_RANGE,
        THROWS,
        SPLIT_KEY,
        UNSTABLE,
        BAD_SPLIT_POINTS
    }

    static Violation of(int reducers, PartitionFailure failure) {
        return new Violation(
                Kind.valueOf(failure.kind().name()), reducers, failure.key(), failure.finding(), failure.fix());
    }

    /** {@code how} says what shows that the key goes to several partitions. */
    static Violation splitKey(int reducers, KeyLabel key, String how) {
        return new Violation(
                Kind.SPLIT_KEY,
                reducers,
                key,
                "The key " + key.quoted() + " " + how + ".",
                Message.of(
                        "Compute the partition from the key alone. If this is deliberate salting, pass %s for that key.",
                        Setting.ALLOW_SPLIT));
    }

    /** A key's partition differs between this JVM and another. A partition is empty if the partitioner failed. */
    static Violation unstable(int reducers, KeyLabel key, OptionalInt here, OptionalInt there) {
        return new Violation(
                Kind.UNSTABLE,
                reducers,
                key,
                "Of " + reducers + " partitions, the key " + key.quoted() + " gets " + numbered(here) + " here and "
                        + numbered(there) + " in a second JVM.",
                Message.of(
                        "An enum's, an array's or Object's hashCode() differs between tasks: hash name(), Arrays.hashCode() or the fields instead."));
    }

    private static String numbered(OptionalInt partition) {
        return partition.isEmpty() ? "none" : "number " + partition.getAsInt();
    }

    public Message message() {
        return Message.of("%s %s", finding, fix);
    }
}
