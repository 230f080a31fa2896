package io.skewscope.job.query.rewrite;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A statement's words and signs, without its comments, each with its depth in brackets. */
public final class SqlTokens {
    private static final Pattern WORD = Pattern.compile("\\w+");

    /** One token. A bracket has the depth of what is outside it. */
    public record Token(String text, int start, int end, int depth) {
        public boolean isOneOf(String words) {
            return Arrays.stream(words.split(" ", -1)).anyMatch(text::equalsIgnoreCase);
        }
    }

    private final String sql;
    private final List<Token> tokens = new ArrayList<>();

    /** The statement's quotes and comments must be closed. */
    public SqlTokens(String sql) {
        this.sql = sql;
        Matcher word = WORD.matcher(sql);
        for (int at = 0, depth = 0; at < sql.length(); ) {
            int end = word.region(at, sql.length()).lookingAt() ? word.end() : endOfToken(sql, at);
            String text = sql.substring(at, end);
            depth -= text.equals(")") || text.equals("]") ? 1 : 0;
            if (!text.isBlank() && !text.startsWith("--") && !text.startsWith("/*")) {
                tokens.add(new Token(text, at, end, depth));
            }
            depth += text.equals("(") || text.equals("[") ? 1 : 0;
            at = end;
        }
    }

    /**
     * Returns the end of the token at {@code start}, or -1 if it never ends. As in Spark's lexer, comments nest, and a
     * backslash escapes in any string but a raw one.
     */
    public static int endOfToken(String sql, int start) {
        char first = sql.charAt(start);
        if (sql.startsWith("--", start)) {
            int end = sql.indexOf('\n', start);
            return end < 0 ? sql.length() : end;
        }
        if (sql.startsWith("/*", start)) {
            for (int at = start, depth = 0; at < sql.length(); ) {
                int step = sql.startsWith("/*", at) ? 1 : sql.startsWith("*/", at) ? -1 : 0;
                depth += step;
                at += step == 0 ? 1 : 2;
                if (depth == 0) {
                    return at;
                }
            }
            return -1;
        }
        if ("'\"`".indexOf(first) < 0) {
            return start + 1;
        }
        boolean raw =
                first == '`' || sql.substring(Math.max(0, start - 2), start).matches("(?s)\\W?[rR]");
        for (int at = start + 1; at < sql.length(); at += !raw && sql.charAt(at) == '\\' ? 2 : 1) {
            if (sql.charAt(at) == first) {
                return at + 1;
            }
        }
        return -1;
    }

    public int size() {
        return tokens.size();
    }

    public Token get(int index) {
        return tokens.get(index);
    }

    /** Returns whether there is such a token, and it is one of the words. A name after a dot is no word of SQL's. */
    public boolean is(int index, String words) {
        return index >= 0
                && index < size()
                && get(index).isOneOf(words)
                && (index == 0 || !get(index - 1).text.equals("."));
    }

    /** Returns the index of the first token that ends after this position, or the number of tokens. */
    public int at(int position) {
        return IntStream.range(0, size())
                .filter(index -> get(index).end > position)
                .findFirst()
                .orElse(size());
    }

    /** Returns the text from one token up to, but not including, another. */
    public String text(int from, int to) {
        return sql.substring(get(from).start, get(to - 1).end);
    }

    /**
     * Returns the first token from {@code from} on that is one of the words and is at its depth, or else the one
     * that ends its brackets or the statement.
     */
    public int next(int from, String words) {
        int depth = get(from).depth;
        return IntStream.range(from, size())
                .filter(index -> get(index).depth < depth || (get(index).depth == depth && is(index, words)))
                .findFirst()
                .orElse(size());
    }

    /** Returns the last token before {@code from} that is one of the words and is not in brackets of its own, or -1. */
    public int enclosing(int from, String words) {
        int depth = get(from).depth;
        for (int index = from - 1; index >= 0; index--) {
            depth = Math.min(depth, get(index).depth);
            if (get(index).depth == depth && is(index, words)) {
                return index;
            }
        }
        return -1;
    }

    /** Splits the tokens from one up to another at the commas of the first's depth, and returns where each item starts. */
    public List<Integer> startsOfItems(int from, int to) {
        return IntStream.iterate(from, first -> first < to, first -> next(first, ",") + 1)
                .boxed()
                .toList();
    }

    /** Returns those items as operands. Each is bracketed unless it is a name or a call, since it may hold an operator. */
    public List<String> operands(int from, int to) {
        return startsOfItems(from, to).stream()
                .map(first -> text(first, Math.min(to, next(first, ","))))
                .map(item -> item.matches("[\\w.`]+(\\([^()]*\\))?") ? item : "(" + item + ")")
                .toList();
    }

    /** Returns the AND that ends the conjunct at {@code first}, or {@code end}. A condition with an OR is one conjunct. */
    public int endOfConjunct(int first, int end) {
        int cases = 0;
        int betweens = 0;
        int and = end;
        for (int at = first; at < end; at++) {
            if (get(at).depth == get(first).depth) {
                cases += is(at, "CASE") ? 1 : is(at, "END") ? -1 : 0;
                betweens += cases == 0 && is(at, "BETWEEN") ? 1 : 0;
                if (cases == 0 && is(at, "OR")) {
                    return end;
                }
                if (cases == 0 && is(at, "AND") && betweens-- == 0) {
                    and = Math.min(and, at);
                    betweens = 0;
                }
            }
        }
        return and;
    }

    /** Returns the bracket that a closing one pairs with. */
    public int opening(int closing) {
        int at = closing - 1;
        while (get(at).depth > get(closing).depth) {
            at--;
        }
        return at;
    }
}
