package io.skewscope.job.query.plan;

import io.skewscope.engine.remedy.JoinKind;
import java.io.Serializable;

/** Computes how many rows a plan node outputs for one key, from the key's records in each shuffle of the stage. */
public sealed interface Rows extends Serializable {
    double of(long[] records, boolean isNull);

    /** Returns the largest output of any join at or below this node, as is done for an event log. */
    default double joined(long[] records, boolean isNull) {
        return 0;
    }

    record Read(int side) implements Rows {
        @Override
        public double of(long[] records, boolean isNull) {
            return (double) records[side];
        }
    }

    record OneForEachKey(Rows input) implements Rows {
        @Override
        public double of(long[] records, boolean isNull) {
            return Math.min(1, input.of(records, isNull));
        }

        @Override
        public double joined(long[] records, boolean isNull) {
            return input.joined(records, isNull);
        }
    }

    record Join(JoinKind kind, Rows preserved, Rows other) implements Rows {
        @Override
        public double of(long[] records, boolean isNull) {
            double own = preserved.of(records, isNull);
            double others = other.of(records, isNull);
            return isNull ? kind.outputRows(own, 0) + kind.outputRows(0, others) : kind.outputRows(own, others);
        }

        @Override
        public double joined(long[] records, boolean isNull) {
            return Math.max(
                    of(records, isNull), Math.max(preserved.joined(records, isNull), other.joined(records, isNull)));
        }
    }
}
