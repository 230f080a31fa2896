package io.skewscope.job.query.rewrite;

import io.skewscope.engine.remedy.SaltColumn;
import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** One change to a statement's text. From {@code start} up to {@code end} come the parts, each a string or a {@link SaltColumn}. */
public record Edit(int statement, int start, int end, List<Serializable> parts) implements Serializable {
    public static Edit inserting(int statement, int at, Serializable... parts) {
        return new Edit(statement, at, at, List.of(parts));
    }

    /** Applies edits to a text, in which the function says where each statement starts. Those at one place keep their order. */
    public static String applyAll(
            List<Edit> edits, String text, IntUnaryOperator startOf, List<SaltColumn.Case> cases) {
        StringBuilder changed = new StringBuilder();
        int done = 0;
        for (Edit edit : edits.stream()
                .sorted(Comparator.comparingInt(each -> startOf.applyAsInt(each.statement) + each.start))
                .toList()) {
            int offset = startOf.applyAsInt(edit.statement);
            changed.append(text, done, offset + edit.start);
            edit.parts.forEach(part -> changed.append(part instanceof SaltColumn salt ? salt.sql(cases) : part));
            done = offset + edit.end;
        }
        return changed.append(text, done, text.length()).toString();
    }
}
