package io.skewscope.input.row;

import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.error.Warning;
import io.skewscope.base.text.TypedNumbers;
import io.skewscope.input.request.Guess;
import io.skewscope.key.Totals;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The results of a read, apart from the keys.
 *
 * @param lines the number of lines below the headers
 * @param fieldsFound see {@link Table#fieldsFound}
 */
public record ReadSummary(
        Totals totals, long titleRows, long lines, Set<String> fieldsFound, List<Warning> warnings, List<Guess> guesses)
        implements Serializable {
    /** Returns a summary for keys that were not read from rows. */
    public static ReadSummary of(Totals totals) {
        return new ReadSummary(totals, 0, 0, Set.of(), List.of(), List.of());
    }

    public ReadSummary withGuesses(Stream<Guess> more) {
        return new ReadSummary(
                totals, titleRows, lines, fieldsFound, warnings, Guess.merged(Stream.concat(guesses.stream(), more)));
    }

    /** The advice is for an input without records, and may be empty. */
    public void requireRecords(String inputName, Message advice) {
        if (totals.records() > TypedNumbers.MAX_WHOLE) {
            throw new UserException(
                    "%s: the total passes the limit of 10^15 records. Check %s.", inputName, Setting.COUNT);
        }
        if (totals.records() == 0) {
            throw !warnings.isEmpty() && warnings.get(0).code() == Warning.Code.SKIPPED_ROWS
                    ? new UserException(
                            "%s: there are no records. %s",
                            inputName, warnings.get(0).message())
                    : new UserException(
                            "%s: there are no records. Check that this is the job's input%s.", inputName, advice);
        }
    }

    public boolean isPartial() {
        return Warning.Code.PARTIAL_LISTING.isIn(warnings);
    }

    /** Returns what was guessed, in words. */
    public List<Message> guessed() {
        return guesses.stream().map(Guess::taken).toList();
    }
}
