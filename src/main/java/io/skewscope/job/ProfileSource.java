package io.skewscope.job;

import io.skewscope.base.error.Argument;
import io.skewscope.base.error.Warning;
import io.skewscope.input.profile.ProfileHeader;
import io.skewscope.key.SortedKeys;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One way to count a job's keys for a profile. */
public interface ProfileSource {
    enum Counting {
        LOCAL,
        MAPREDUCE
    }

    /**
     * Counted keys that are ready to be written to a profile.
     *
     * @param jobId the id of the counting job, or null if the keys were counted locally
     * @param reducers the job's own number of reducers, or null if only data was given
     * @param unsaved the options that the user must pass again when using the profile
     */
    record Counted(
            ProfileHeader header,
            SortedKeys keys,
            @Nullable String jobId,
            @Nullable Integer reducers,
            List<Argument> unsaved,
            List<Warning> warnings) {
        public Counted warning(List<Warning> more) {
            return new Counted(
                    header,
                    keys,
                    jobId,
                    reducers,
                    unsaved,
                    Stream.concat(warnings.stream(), more.stream()).toList());
        }
    }

    /** Whether counting again gives the same profile, byte for byte, as long as the input is the same. */
    default boolean isRepeatable() {
        return false;
    }

    /** Counts the keys and passes them to {@code save}. The keys are valid only until that call returns. */
    <R> R count(Counting where, Workspace workspace, Function<Counted, R> save);
}
