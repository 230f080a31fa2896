package io.skewscope.job;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.engine.remedy.Operation;
import java.util.List;

/**
 * What the user said that the reducers do.
 *
 * @param otherPaths a join's other side; empty if it was not given
 * @param otherKeys that side's key columns; empty if they are named as the input's are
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
