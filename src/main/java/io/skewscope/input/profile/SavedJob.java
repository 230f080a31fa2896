package io.skewscope.input.profile;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The part of a profile that describes the job whose map tasks counted the keys. The component names are part of the
 * profile format.
 *
 * @param groups the number of groups on each reducer if the keys are {@code Group}s, and otherwise empty
 * @param someValues a few serialized values, in hex
 * @param lines the number of lines after the header
 * @param reducer the reducer's timing, or null if it has none
 * @param reducerMerges whether the reducer can merge its own partial results, or null if that is unknown
 * @param merging the name of what merges them, or null if the profile does not say
 * @param copiedMapper the mapper whose records each piece of a split key needs, or null
 * @param reducerState the name of what the reducer carries from key to key, or null if the profile does not say
 */
public record SavedJob(
        MapRun run,
        List<Long> groups,
        Map<String, String> properties,
        List<String> someValues,
        long lines,
        @Nullable TimedReducer reducer,
        @Nullable Boolean reducerMerges,
        @Nullable String merging,
        @Nullable String copiedMapper,
        @Nullable String reducerState) {
    public boolean hasGroups() {
        return !groups.isEmpty();
    }
}
