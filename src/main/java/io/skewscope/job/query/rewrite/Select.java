package io.skewscope.job.query.rewrite;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One SELECT in a statement's text. Its methods take and return indexes of tokens.
 *
 * @param first its word SELECT
 * @param from its word FROM
 */
public record Select(int statement, SqlTokens tokens, int first, int from) {
    /** The words after which a SELECT's rows are only ordered, placed, cut or combined with those of another. */
    private static final String ENDS = "ORDER SORT CLUSTER DISTRIBUTE LIMIT OFFSET UNION EXCEPT INTERSECT MINUS INSERT";

    /** Returns the innermost SELECT that starts at or holds a token, or empty if there is none with a FROM. */
    public static Optional<Select> around(int statement, SqlTokens tokens, int token) {
        int first = tokens.get(token).isOneOf("SELECT") ? token : tokens.enclosing(token, "SELECT");
        if (first < 0) {
            return Optional.empty();
        }
        int from = tokens.next(first, "FROM UNION INTERSECT MINUS");
        while (tokens.is(from, "FROM") && tokens.is(from - 1, "DISTINCT")) {
            from = tokens.next(from + 1, "FROM UNION INTERSECT MINUS");
        }
        return tokens.is(from, "FROM") ? Optional.of(new Select(statement, tokens, first, from)) : Optional.empty();
    }

    public static Stream<Select> allIn(int statement, SqlTokens tokens) {
        return IntStream.range(0, tokens.size())
                .filter(at -> tokens.is(at, "SELECT"))
                .mapToObj(at -> around(statement, tokens, at))
                .flatMap(Optional::stream);
    }

    public int endOfFrom() {
        return Math.min(endOfWhere(), tokens.next(from, "WHERE"));
    }

    /** Returns where the WHERE clause ends, or else the FROM clause. */
    public int endOfWhere() {
        return Math.min(end(), tokens.next(from, "GROUP HAVING WINDOW QUALIFY"));
    }

    public int end() {
        return tokens.next(from, ENDS);
    }

    public Edit before(int token, Serializable... parts) {
        return Edit.inserting(statement, tokens.get(token).start(), parts);
    }

    /** Inserts after the token that precedes {@code end}. */
    public Edit atEnd(int end, Serializable... parts) {
        return Edit.inserting(statement, tokens.get(end - 1).end(), parts);
    }

    public Edit replacing(int start, int end, Serializable... parts) {
        return new Edit(
                statement, tokens.get(start).start(), tokens.get(end - 1).end(), List.of(parts));
    }

    public Edit broadcasting(String relation) {
        return atEnd(first + 1, " /*+ BROADCAST(" + relation + ") */");
    }

    /** Adds a conjunct to the condition that follows a word such as ON. */
    public List<Edit> and(int word, int end, Serializable... conjunct) {
        Edit added = atEnd(
                end, Stream.concat(Stream.of("\n  AND "), Stream.of(conjunct)).toArray(Serializable[]::new));
        return tokens.next(word, "OR") < end ? List.of(before(word + 1, "("), atEnd(end, ")"), added) : List.of(added);
    }

    public List<Edit> where(Serializable... conjunct) {
        return endOfFrom() < endOfWhere()
                ? and(endOfFrom(), endOfWhere(), conjunct)
                : List.of(atEnd(endOfFrom(), " WHERE "), atEnd(endOfFrom(), conjunct));
    }

    /** Puts these columns in place of each {@code *}, which would take in an added one. Returns empty if a function takes it. */
    public Optional<List<Edit>> spellingOut(Supplier<String> columns) {
        List<Edit> edits = new ArrayList<>();
        for (int at = first + 1; at < tokens.next(from, "UNION EXCEPT INTERSECT MINUS"); at++) {
            if (tokens.is(at, "*")
                    && tokens.is(at - 1, "SELECT DISTINCT ALL , (")
                    && tokens.enclosing(at, "SELECT") == first) {
                if (tokens.get(at).depth() == tokens.get(first).depth()) {
                    edits.add(replacing(at, at + 1, columns.get()));
                } else if (!(tokens.is(at - 1, "(") && tokens.is(at - 2, "count"))) {
                    return Optional.empty();
                }
            }
        }
        return Optional.of(edits);
    }
}
