package io.skewscope.job.jar.child;

import java.io.IOException;
import java.io.Serializable;
import java.util.List;

/** How many map tasks are done, including fractions of the running ones, and which splits are being read. */
public record MapProgress(double done, List<Integer> running) implements Serializable {
    private static final MapProgress NONE = new MapProgress(0, List.of());

    public static MapProgress read(RunFolder folder) {
        try {
            return folder.get(MapProgress.class).orElse(NONE);
        } catch (IOException unreadable) {
            return NONE;
        }
    }
}
