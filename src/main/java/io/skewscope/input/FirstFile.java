package io.skewscope.input;

import io.skewscope.base.error.UserException;
import io.skewscope.base.text.Printable;
import io.skewscope.input.profile.ProfileTable;
import io.skewscope.input.profile.QueryTable;
import io.skewscope.input.profile.SavedJob;
import io.skewscope.input.request.Columns;
import io.skewscope.input.request.Selection;
import io.skewscope.input.row.Table;
import io.skewscope.key.KeySchema;
import java.util.List;
import java.util.Optional;

/** The first file of an input, with which each later one must agree to be counted together with it. */
record FirstFile(Table table, String name, KeySchema schema, Selection selection) {
    void requireAgreement(Table other, String otherName, String inputName) {
        if (jobOf(other).isPresent() || jobOf(table).isPresent() || other instanceof QueryTable) {
            throw notAlone(inputName);
        }
        boolean isProfile = table instanceof ProfileTable;
        if (isProfile != (other instanceof ProfileTable)) {
            throw new UserException(
                    "%s is a profile, and %s is data. If it is a profile of that data, the records would count twice. Pass one or the other, or make a profile of that data too.",
                    isProfile ? name : otherName, isProfile ? otherName : name);
        }
        if (table.selected().isPresent() && other.selected().isPresent()) {
            requireSamePositions(table.columns(), other.columns(), otherName);
        }
        schema.requireAgreement(name, other.schema(), otherName);
    }

    /** Fails if a column position selects different columns in two files. Files may still name one column differently. */
    private void requireSamePositions(List<String> own, List<String> others, String otherName) {
        for (String wanted : selection.columns()) {
            int at = Columns.position(wanted, Math.min(own.size(), others.size()));
            if (at >= 0
                    && !Columns.isSameName(own.get(at), others.get(at))
                    && (new Columns(others).hasName(own.get(at)) || new Columns(own).hasName(others.get(at)))) {
                throw new UserException(
                        "%s: column %s is %s here, but %s in %s. Give the column's name instead of its position.",
                        otherName, at + 1, Printable.quoted(others.get(at)), Printable.quoted(own.get(at)), name);
            }
        }
    }

    static UserException notAlone(String inputName) {
        return new UserException(
                inputName
                        + ": a job's profile holds that job's own partitions, and can't be added to other input. Pass it alone.");
    }

    static Optional<SavedJob> jobOf(Table table) {
        return table instanceof ProfileTable profile ? profile.job() : Optional.empty();
    }
}
