package io.skewscope.command.result;

import io.skewscope.base.error.Warning;
import io.skewscope.input.profile.ProfileHeader;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of {@code profile}.
 *
 * @param jobId the id of the counting job, or null if the keys were counted locally
 */
public record ProfileResult(
        String path, ProfileHeader header, @Nullable String jobId, NextStep next, List<Warning> warnings)
        implements Result {
    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
