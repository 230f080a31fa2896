package io.skewscope.job.query.rewrite;

import io.skewscope.engine.remedy.SaltColumn;
import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One change to a statement's text: from {@code start} up to {@code end} comes {@code before}, then the salt column if
 * there is one, and then {@code after}.
 */
public record Edit(
        int statement,
        int start,
        int end,
        String before,
        @Nullable SaltColumn salt,
        String after) implements Serializable {
    public static Edit inserting(int statement, int at, String text) {
        return new Edit(statement, at, at, text, null, "");
    }

    /** Applies edits to a text, in which the function says where each statement starts. */
    public static String applyAll(
            List<Edit> edits, String text, IntUnaryOperator startOf, List<SaltColumn.Case> cases) {
        StringBuilder changed = new StringBuilder();
        int done = 0;
        for (Edit edit : edits.stream()
                .sorted(Comparator.comparingInt(each -> startOf.applyAsInt(each.statement) + each.start))
                .toList()) {
            int offset = startOf.applyAsInt(edit.statement);
            changed.append(text, done, offset + edit.start)
                    .append(edit.before)
                    .append(edit.salt == null ? "" : edit.salt.sql(cases))
                    .append(edit.after);
            done = offset + edit.end;
        }
        return changed.append(text, done, text.length()).toString();
    }
}
