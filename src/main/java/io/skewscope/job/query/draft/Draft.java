package io.skewscope.job.query.draft;

import io.skewscope.job.query.rewrite.Edit;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A change to the user's text that Spark has yet to plan.
 *
 * @param isSure whether it is known to be at the stage's own columns, and not only at some of the same names
 * @param edits takes a name for a column that the text does not use
 */
record Draft(boolean isSure, Function<String, List<Edit>> edits) {
    static Draft of(Edit... edits) {
        return new Draft(false, name -> List.of(edits));
    }

    Draft and(List<Edit> more) {
        return new Draft(
                isSure,
                name -> Stream.concat(edits.apply(name).stream(), more.stream()).toList());
    }
}
