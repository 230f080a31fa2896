package io.skewscope.command;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes the user's own command line again for another command, ready to paste. */
public interface Rerun {
    /**
     * Keeps each option that the other command takes.
     *
     * @param inputs in place of the user's, or null to keep them
     * @param added options and their values, each left out if the user gave it
     */
    String as(String command, @Nullable List<String> inputs, List<String> added);

    default String as(String command, String... added) {
        return as(command, null, List.of(added));
    }
}
