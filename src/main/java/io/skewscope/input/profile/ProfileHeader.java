package io.skewscope.input.profile;

import io.skewscope.key.KeySchema;
import io.skewscope.key.Totals;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The first line of a profile. Its totals show whether the lines after it are all there. */
public record ProfileHeader(
        KeySchema schema,
        long distinctKeys,
        Totals totals,
        @Nullable SavedJob job,
        @Nullable SavedQuery query) {
    public ProfileHeader(KeySchema schema, long distinctKeys, Totals totals, @Nullable SavedJob job) {
        this(schema, distinctKeys, totals, job, null);
    }

    public static final String FORMAT = "skewscope-profile";
    public static final int FORMAT_VERSION = 1;

    /** The version of a profile that includes a job. A reader of version 1 would partition its keys like any others. */
    public static final int JOB_FORMAT_VERSION = 2;

    /** The version of a query's profile, whose lines have the records and bytes of each side. */
    public static final int QUERY_FORMAT_VERSION = 3;

    int version() {
        return query != null ? QUERY_FORMAT_VERSION : job != null ? JOB_FORMAT_VERSION : FORMAT_VERSION;
    }

    /** Returns whether a text that starts with {@code head} is a profile. */
    public static boolean starts(String head) {
        return head.startsWith("{")
                && Pattern.compile("\\{[^\\r\\n]*\"format\"\\s*:\\s*\"" + FORMAT + "\"")
                        .matcher(head)
                        .lookingAt();
    }
}
