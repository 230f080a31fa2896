package io.skewscope.job;

import io.skewscope.base.error.Argument;
import io.skewscope.base.error.Warning;
import io.skewscope.input.profile.ProfileHeader;
import io.skewscope.key.SortedKeys;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Counted keys that are ready to be written to a profile.
 *
 * @param jobId the id of the counting job, or null if the keys were counted locally
 * @param reducers the job's own number of reducers, or null if only data was given
 * @param unsaved the options that the user must pass again when using the profile
 */
public record ProfiledKeys(
        ProfileHeader header,
        SortedKeys keys,
        @Nullable String jobId,
        @Nullable Integer reducers,
        List<Argument> unsaved,
        List<Warning> warnings) {
    ProfiledKeys warning(List<Warning> more) {
        return new ProfiledKeys(
                header,
                keys,
                jobId,
                reducers,
                unsaved,
                Stream.concat(warnings.stream(), more.stream()).toList());
    }
}
