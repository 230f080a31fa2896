package io.skewscope.input.row;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.text.Figures;
import io.skewscope.base.text.TypedNumbers;
import io.skewscope.key.Totals;
import java.io.Serializable;
import java.util.List;
import java.util.Set;

/**
 * The results of a read, apart from the keys.
 *
 * @param lines the number of lines below the headers
 * @param fieldsFound see {@link Table#fieldsFound}
 */
public record ReadSummary(
        Totals totals, long titleRows, long lines, Set<String> fieldsFound, List<InputWarning> warnings)
        implements Serializable {
    /** Returns a summary for keys that were not read from rows. */
    public static ReadSummary of(Totals totals) {
        return new ReadSummary(totals, 0, 0, Set.of(), List.of());
    }

    public void requireRecords(String inputName) {
        if (totals.records() > TypedNumbers.MAX_WHOLE) {
            throw new UserException(
                    "%s: the total passes the limit of 10^15 records. Check %s.", inputName, Setting.COUNT);
        }
        if (totals.records() == 0) {
            throw !warnings.isEmpty() && warnings.get(0) instanceof InputWarning.SkippedRows skipped
                    ? new UserException(
                            "%s: there are no records. Skipped %s. The first is %s: %s.",
                            inputName,
                            Figures.count((double) skipped.rows(), "bad row"),
                            skipped.place(),
                            skipped.reason())
                    : new UserException(
                            "%s: there are no records. Check that this is the job's input; if its only row is"
                                    + " data, pass %s.",
                            inputName, Setting.NO_HEADER);
        }
    }

    public boolean isPartial() {
        return warnings.stream().anyMatch(InputWarning.PartialListing.class::isInstance);
    }
}
