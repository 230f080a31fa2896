package io.skewscope.report.findings;

import io.skewscope.advice.check.CheckWarning;
import io.skewscope.advice.check.Checked;
import io.skewscope.advice.check.Violation;
import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.base.text.Figures;
import io.skewscope.engine.partition.PartitionFailure;
import io.skewscope.report.words.Syntax;
import java.util.OptionalInt;

/** Puts into words what {@code check} tried and found. */
public final class CheckWords {
    private CheckWords() {}

    /** Explains a violation and its usual fix. */
    public static Explanation of(Violation violation, Syntax syntax) {
        if (violation instanceof Violation.Failure failed) {
            return new Explanation(
                    failed.failure().finding(), syntax.text(failed.failure().fix()));
        } else if (violation instanceof Violation.SplitKey split) {
            String how = switch (split.evidence()) {
                case IN_DATA -> "goes to " + split.partitions() + " partitions, so its records would not meet";
                case BY_ORDER ->
                    "gets another partition when it is asked again: that depends on order, chance or the task";
                case BY_VALUE -> "gets different partitions with different values";
            };
            return new Explanation(
                    "The key " + split.key().quoted() + " " + how + ".",
                    "Compute the partition from the key alone. If this is deliberate salting, pass "
                            + syntax.flag(Setting.ALLOW_SPLIT) + " for that key.");
        } else if (violation instanceof Violation.Unstable unstable) {
            return new Explanation(
                    "Of " + unstable.reducers() + " partitions, the key "
                            + unstable.key().quoted() + " gets " + numbered(unstable.here()) + " here and "
                            + numbered(unstable.there()) + " in a second JVM.",
                    "An enum's, an array's or Object's hashCode() differs between tasks: hash name(),"
                            + " Arrays.hashCode() or the fields instead.");
        }
        throw WarningWords.unworded(violation);
    }

    private static String numbered(OptionalInt partition) {
        return partition.isEmpty() ? "none" : "number " + partition.getAsInt();
    }

    public static String of(Checked checked) {
        if (checked instanceof Checked.Repeats repeats) {
            return Figures.count(repeats.keys(), "key") + " again in another order and with other values";
        } else if (checked instanceof Checked.Scope plain) {
            return switch (plain) {
                case EVERY_KEY -> "every key";
                case EVERY_RECORD -> "every record";
                case SECOND_JVM -> "a second JVM";
                case PROBES -> "nearby counts and unusual keys";
            };
        }
        throw WarningWords.unworded(checked);
    }

    static Message of(CheckWarning warning) {
        if (warning instanceof CheckWarning.NeverCalled few) {
            return Message.of(
                    "With %s Hadoop never calls the partitioner, so it can't fail this job. Check it with %s 2 or"
                            + " more.",
                    Figures.count(few.reducers(), "reducer"), Setting.REDUCERS);
        } else if (warning instanceof CheckWarning.FailsAtOtherCount other) {
            return failure("With " + other.reducers() + " reducers instead", other.failure());
        } else if (warning instanceof CheckWarning.FailsOnOtherKey other) {
            return failure(
                    "On a key that the data lacks"
                            + (other.reducers() == null ? "" : ", with " + other.reducers() + " reducers"),
                    other.failure());
        } else if (warning instanceof CheckWarning.ProbeEnded ended) {
            return failure("At another count, or on a key that the data lacks", ended.failure());
        } else if (warning instanceof CheckWarning.NotProbed not) {
            return Message.of("Other counts and keys were not tried. %s", not.reason());
        } else if (warning instanceof CheckWarning.NoSecondJvm none) {
            return Message.of("A second JVM could not be asked (%s), so stability was not checked.", none.reason());
        } else if (warning instanceof CheckWarning.AllowedSplit split) {
            return split.seen()
                    ? Message.of(
                            "%s is split, as %s permits. Several reducers will each write a part of its result:"
                                    + " merge them in a second stage or, in a join, replicate the other side.",
                            split.key().quoted(), Setting.ALLOW_SPLIT)
                    : Message.of(
                            "%s was not seen to be split, so %s has no effect on it.",
                            split.key().quoted(), Setting.ALLOW_SPLIT);
        }
        throw WarningWords.unworded(warning);
    }

    private static Message failure(String when, PartitionFailure failure) {
        return Message.of("%s: %s %s", when, failure.finding(), failure.fix());
    }
}
