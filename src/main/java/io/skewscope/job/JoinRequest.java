package io.skewscope.job;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.engine.remedy.Operation;
import java.util.List;

/**
 * The user's description of what the reducers do, with the other side if they join.
 *
 * @param otherPaths the paths of a join's other side; empty if it was not given
 * @param otherKeys the other side's key columns; empty if they have the same names as the input's
 */
public record JoinRequest(Operation operation, List<String> otherPaths, List<String> otherKeys) {
    public static final JoinRequest NONE = new JoinRequest(new Operation.Unknown(), List.of(), List.of());

    public JoinRequest {
        if (!otherPaths.isEmpty() && !operation.isJoin()) {
            throw new UserException(
                    "%s is the other side of a join. Pass %s inner-join or outer-join.",
                    Setting.OTHER_SIDE, Setting.OPERATION);
        }
    }
}
