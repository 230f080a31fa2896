package io.skewscope.job;

import io.skewscope.base.error.Message;
import io.skewscope.engine.remedy.Operation;
import io.skewscope.engine.remedy.ReducerState;
import io.skewscope.input.profile.TimedReducer;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What running a job's reducer on samples showed.
 *
 * @param timing null if it was not timed
 * @param operation what it does with a key's records, or null if that was not found out
 * @param failure why it could not be timed, or null if it could or was not tried
 */
public record ReducerFindings(
        @Nullable TimedReducer timing,
        Operation.@Nullable Sampled operation,
        ReducerState state,
        @Nullable Message failure)
        implements Serializable {
    public static final ReducerFindings NONE = new ReducerFindings(null, null, ReducerState.UNKNOWN, null);

    /** What can be asked of a reducer. */
    public enum Question {
        COST,
        STATE,
        MERGING
    }

    public static ReducerFindings failed(Message why) {
        return new ReducerFindings(null, null, ReducerState.UNKNOWN, why);
    }
}
