package io.skewscope.input.row;

import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.base.error.Warning;
import java.io.Serializable;

/** What was odd in an input. A place is that of the first such row. */
public sealed interface InputWarning extends Warning, Serializable {
    record SkippedRows(String place, long rows, Message reason) implements InputWarning {}

    record RepeatedHeader(String place, long rows) implements InputWarning {}

    record NotUtf8(String place, long rows, String key) implements InputWarning {}

    record FurtherMatches(String place, long rows) implements InputWarning {}

    record NamedTwice(String file) implements InputWarning {}

    record NoEffect(Setting setting, String input) implements InputWarning {}

    /** A console's listing that lacks rows. */
    record PartialListing(String file, String why) implements InputWarning {}

    record ProfileLacksRows(String file, long rows) implements InputWarning {}

    /** On a cluster, the warnings before this one each count the rows of one split. */
    record OfSingleSplits(int splits, long skippedRows) implements InputWarning {}
}
