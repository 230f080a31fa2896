package io.skewscope.input.row;

import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.base.error.Warning;
import java.io.Serializable;

/** A warning about the input. Where a warning covers several rows, {@code place} locates the first of them. */
public sealed interface InputWarning extends Warning, Serializable {
    record SkippedRows(String place, long rows, Message reason) implements InputWarning {}

    record RepeatedHeader(String place, long rows) implements InputWarning {}

    record NotUtf8(String place, long rows, String key) implements InputWarning {}

    record FurtherMatches(String place, long rows) implements InputWarning {}

    /** A guess that a profile is made with, and that its later reports no longer show. */
    record Guessed(Message taken) implements InputWarning {}

    record NamedTwice(String file) implements InputWarning {}

    record NoEffect(Setting setting, String input) implements InputWarning {}

    /** A table copied from a console does not show all of its rows. */
    record PartialListing(String file, String why) implements InputWarning {}

    record ProfileLacksRows(String file, long rows) implements InputWarning {}

    /** Notes that, in a count on a cluster, each preceding warning covers the rows of only one split. */
    record OfSingleSplits(int splits, long skippedRows) implements InputWarning {}
}
