package io.skewscope.report.findings;

import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.base.text.Figures;
import io.skewscope.base.text.Printable;
import io.skewscope.input.row.InputWarning;

/** Puts warnings about an input into words. */
final class InputWords {
    private InputWords() {}

    static Message of(InputWarning warning) {
        if (warning instanceof InputWarning.SkippedRows skipped) {
            return Message.of(
                    "Skipped %s. The first is %s: %s.", badRows(skipped.rows()), skipped.place(), skipped.reason());
        } else if (warning instanceof InputWarning.RepeatedHeader repeated) {
            return Message.of(
                    "%s: the header is repeated %s. Such rows were not counted as records.",
                    repeated.place(), inAll(repeated.rows()));
        } else if (warning instanceof InputWarning.NotUtf8 invalid) {
            return Message.of(
                    "%s: the key %s is not valid UTF-8 %s. Such keys are hashed as raw bytes. If the job decodes"
                            + " them, name the encoding with %s, such as GBK or windows-1252.",
                    invalid.place(), Printable.quoted(invalid.key()), inAll(invalid.rows()), Setting.ENCODING);
        } else if (warning instanceof InputWarning.FurtherMatches further) {
            return Message.of(
                    "%s: %s matches more than once %s. Only the first match is counted; if each is a record, as in a word count, pass %s.",
                    further.place(), Setting.KEY_PATTERN, inAll(further.rows()), Setting.EVERY_MATCH);
        }
        return ofFiles(warning);
    }

    private static Message ofFiles(InputWarning warning) {
        if (warning instanceof InputWarning.NoEffect unused) {
            return Message.of("%s has no effect on the format of %s.", unused.setting(), unused.input());
        } else if (warning instanceof InputWarning.PartialListing listing) {
            return Message.of(
                    "%s is not the whole data: %s. Every share and load here is of the listed keys alone.",
                    listing.file(), listing.why());
        } else if (warning instanceof InputWarning.Guessed guessed) {
            return guessed.taken();
        } else if (warning instanceof InputWarning.NamedTwice twice) {
            return Message.of("%s is a file that was named already, and is counted once.", twice.file());
        } else if (warning instanceof InputWarning.ProfileLacksRows profile) {
            return Message.of("%s was made without %s.", profile.file(), badRows(profile.rows()));
        } else if (warning instanceof InputWarning.OfSingleSplits splits) {
            return Message.of(
                    "Those counts are of single splits; %s splits had warnings, and %s were skipped in all.",
                    splits.splits(), badRows(splits.skippedRows()));
        }
        throw WarningWords.unworded(warning);
    }

    private static String badRows(long rows) {
        return Figures.count((double) rows, "bad row");
    }

    private static String inAll(long rows) {
        return "(" + Figures.count((double) rows, "row") + " in all)";
    }
}
