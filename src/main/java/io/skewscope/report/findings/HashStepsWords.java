package io.skewscope.report.findings;

import io.skewscope.command.result.LocateResult;
import io.skewscope.engine.partition.HashSteps;
import io.skewscope.engine.partition.Hashed;
import io.skewscope.key.KeyFormat;

/** Explains how a key's partition follows from the key, in words and arithmetic. */
public final class HashStepsWords {
    private HashStepsWords() {}

    public static String of(LocateResult.Location location, LocateResult result) {
        HashSteps steps = location.steps();
        if (steps instanceof HashSteps.NotHashed plain) {
            return switch (plain) {
                case MAP_ONLY -> "A map-only job does not partition its output.";
                case NEVER_CALLED -> "With one reducer the partitioner is never called.";
                case PINNED -> "It is pinned there.";
            };
        } else if (steps instanceof HashSteps.ByHash hashed) {
            int count = result.reducers();
            return (hashed.remainder() == Hashed.Remainder.FLOOR
                            ? "floorMod(" + hashed.hash() + ", " + count + ")"
                            : "(" + hashed.hash() + " & 0x7fffffff) % " + count + " = " + hashed.dividend() + " % "
                                    + count)
                    + " = " + location.partition();
        } else if (steps instanceof HashSteps.BesidePins rest) {
            return rest.partitioner() + " over the partitions that no key is pinned to.";
        } else if (steps instanceof HashSteps.InRange range) {
            KeyFormat format = result.spec().format();
            return (range.from() == null ? "" : format.label(range.from()).quoted() + " <= ") + "key"
                    + (range.below() == null
                            ? ""
                            : " < " + format.label(range.below()).quoted());
        } else if (steps instanceof HashSteps.Opaque opaque) {
            return "So says " + opaque.partitioner() + ".";
        }
        throw new IllegalArgumentException("no words for " + steps.getClass());
    }
}
