package io.skewscope.job;

import io.skewscope.base.error.Argument;
import io.skewscope.base.error.Warning;
import io.skewscope.input.profile.ProfileHeader;
import io.skewscope.key.SortedKeys;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One way to count a job's keys for a profile. */
public interface ProfileSource {
    enum Counting {
        LOCAL,
        MAPREDUCE
    }

    /**
     * Keys that are ready to be written.
     *
     * @param jobId null where they were counted here
     * @param reducers the job's own count; null where only data was given
     * @param unsaved what a user must pass again with the profile
     */
    record Counted(
            ProfileHeader header,
            SortedKeys keys,
            @Nullable String jobId,
            @Nullable Integer reducers,
            List<Argument> unsaved,
            List<Warning> warnings) {}

    /** Whether counting again gives the same profile, byte for byte, as long as the input is the same. */
    default boolean isRepeatable() {
        return false;
    }

    /** The keys last only as long as the call. */
    <R> R count(Counting where, Workspace workspace, Function<Counted, R> save);
}
