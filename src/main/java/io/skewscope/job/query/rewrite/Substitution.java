package io.skewscope.job.query.rewrite;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A statement, and its text as Spark parses it, with a value in place of each variable such as {@code ${day}}. */
public final class Substitution {
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{(?:\\w+?:)?(\\S+?)}");

    private final String statement;
    private final StringBuilder text = new StringBuilder();

    /** For each stretch of the text, by where it starts, where it starts in the statement. */
    private final NavigableMap<Integer, Integer> starts = new TreeMap<>(Map.of(0, 0));

    /** {@code valueOf} gives the text for a whole reference, such as {@code ${hivevar:day}}. */
    public Substitution(String statement, UnaryOperator<String> valueOf) {
        this.statement = statement;
        int done = 0;
        for (MatchResult variable : VARIABLE.matcher(statement).results().toList()) {
            text.append(statement, done, variable.start());
            String value = valueOf.apply(variable.group());
            for (int at = 0; at < value.length(); at++) {
                starts.put(text.length() + at, at + 1 < value.length() ? variable.start() : variable.end() - 1);
            }
            done = variable.end();
            starts.put(text.append(value).length(), done);
        }
        text.append(statement, done, statement.length());
    }

    /** Returns the variables outside comments. Group 1 of each is its name. */
    public static List<MatchResult> variablesIn(String statement) {
        List<MatchResult> all = VARIABLE.matcher(statement).results().toList();
        if (all.isEmpty()) {
            return all;
        }
        SqlTokens tokens = new SqlTokens(statement);
        return all.stream()
                .filter(variable -> tokens.at(variable.start()) < tokens.size()
                        && tokens.get(tokens.at(variable.start())).start() <= variable.start())
                .toList();
    }

    public String statement() {
        return statement;
    }

    public String text() {
        return text.toString();
    }

    /** Returns the statement's character for one of the text's. A value's last stands for the reference's last. */
    public int inStatement(int index) {
        Map.Entry<Integer, Integer> stretch = requireNonNull(starts.floorEntry(index));
        return stretch.getValue() + index - stretch.getKey();
    }
}
