package io.skewscope.report.findings;

import io.skewscope.advice.check.Checked;
import io.skewscope.advice.check.Violation;
import io.skewscope.base.error.Setting;
import io.skewscope.base.text.Figures;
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
        throw new IllegalArgumentException("no words for " + violation.getClass());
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
        throw new IllegalArgumentException("no words for " + checked.getClass());
    }
}
