package io.skewscope.job.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.io.Content;
import io.skewscope.base.io.Source;
import io.skewscope.base.io.Sources;
import io.skewscope.base.text.Printable;
import io.skewscope.base.text.Shell;
import io.skewscope.job.query.rewrite.SqlTokens;
import io.skewscope.job.query.spark.QueryArguments;
import io.skewscope.key.Key;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;

/** A file of SQL, split into statements. Only those that set up the session are ever run. */
public record Script(String name, String text, List<Statement> statements, Map<String, String> variables) {
    private static final int MAX_BYTES = 16 << 20;
    private static final Pattern SETS_UP = Pattern.compile(
            "(?i)(SET|RESET|USE|DECLARE|ADD\\s+(JAR|FILE|ARCHIVE)S?|DROP\\s+TEMPORARY|CREATE\\s+(OR\\s+REPLACE\\s+)?(GLOBAL\\s+)?TEMP(ORARY)?\\s+(VIEW|FUNCTION))\\b");

    private static final Pattern HAS_A_QUERY = Pattern.compile(
            "(?is)\\(|(SELECT|WITH|FROM|VALUES|INSERT|MERGE|UPDATE|DELETE)\\b|(CREATE|REPLACE)\\s+(\\w+\\s+){0,2}TABLE\\b.*\\bSELECT\\b");
    private static final Pattern CHANGES_A_TABLE =
            Pattern.compile("(?i)(CREATE(\\s+EXTERNAL)?|DROP|ALTER|TRUNCATE|(MSCK\\s+)?REPAIR)\\s+TABLE\\b");
    private static final Pattern IDLE = Pattern.compile("(?i)(ANALYZE|REFRESH)\\s+TABLE\\b");

    /** Matches the statements that Spark executes as soon as it analyses them. */
    private static final Pattern RUNS_AT_ONCE =
            Pattern.compile("(?i)(\\w+\\s*:\\s*)?(EXECUTE|CALL|BEGIN|OPEN|FETCH)\\b");

    /** One statement. {@code words} is its text with each comment replaced by spaces. */
    record Statement(String text, String words, int line, int start) {
        /** Whatever is not known here is left to Spark, to plan or to refuse. */
        QueryArguments.Statement.Kind kind() {
            if (SETS_UP.matcher(words).lookingAt()) {
                return QueryArguments.Statement.Kind.SET_UP;
            }
            if (CHANGES_A_TABLE.matcher(words).lookingAt()
                    && !HAS_A_QUERY.matcher(words).lookingAt()) {
                return QueryArguments.Statement.Kind.CHANGES_A_TABLE;
            }
            return IDLE.matcher(words).lookingAt()
                    ? QueryArguments.Statement.Kind.IDLE
                    : QueryArguments.Statement.Kind.QUERY;
        }

        boolean isQuery() {
            return kind() == QueryArguments.Statement.Kind.QUERY;
        }

        /** Returns the position in the file just after the statement's last word. */
        int endOfWords() {
            return start + words.length();
        }
    }

    static Script read(String path, Sources sources) {
        List<Source> files = sources.resolve(path);
        if (files.size() > 1) {
            throw new UserException("%s %s names %s files. Name one.", Setting.SQL, path, files.size());
        }
        Source file = files.get(0);
        try (Content content = Content.whole(file, file.open())) {
            content.decode(UTF_8);
            byte[] bytes = content.stream().readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES || !Key.of(bytes).isUtf8() || ArrayUtils.contains(bytes, (byte) 0)) {
                throw new UserException(
                        file.name() + ": this is not UTF-8 text of at most 16 MiB. Save the query as that.");
            }
            if (Pattern.compile("(?m)^(INFO +: )?(Starting Job = job_|Query ID = \\w+_\\d{14})")
                    .matcher(new String(bytes, UTF_8))
                    .find()) {
                throw new UserException(
                        "%s: this is what Hive printed, and not a query. Use `%s`.",
                        file.name(), Shell.command(List.of("skewscope", "counters", file.name())));
            }
            return parse(
                    file.name(), new String(bytes, UTF_8).replace("\r\n", "\n").replace('\r', '\n'));
        } catch (IOException e) {
            throw UserException.unreadable(file.name(), e);
        }
    }

    static Script parse(String name, String sql) {
        List<Statement> statements = new ArrayList<>();
        StringBuilder words = new StringBuilder(sql);
        int start = 0;
        int line = 1;
        for (int at = 0; at <= sql.length(); ) {
            int end = at == sql.length() ? at + 1 : SqlTokens.endOfToken(sql, at);
            if (end < 0) {
                throw new UserException(name + ":" + (line + lineEnds(sql.substring(start, at)))
                        + ": the quote or comment that opens here never closes. Close it.");
            }
            if (sql.startsWith("--", at) || sql.startsWith("/*", at)) {
                words.replace(at, end, " ".repeat(end - at));
            } else if (at == sql.length() || sql.charAt(at) == ';') {
                String own = words.substring(start, at).stripLeading();
                int first = at - own.length();
                if (!own.isEmpty()) {
                    statements.add(new Statement(
                            sql.substring(first, at),
                            own.strip(),
                            line + lineEnds(sql.substring(start, first)),
                            first));
                }
                line += lineEnds(sql.substring(start, at));
                start = end;
            }
            at = end;
        }
        return new Script(name, sql, statements, Map.of()).checked();
    }

    /** Returns this script with values for its variables, such as {@code ${day}}. */
    Script with(Map<String, String> values) {
        return new Script(name, text, statements, Map.copyOf(values));
    }

    private Script checked() {
        if (statements.isEmpty()) {
            throw new UserException(name + ": there is no statement. Write the query in it.");
        }
        for (Statement earlier : statements.subList(0, statements.size() - 1)) {
            if (earlier.isQuery() && !HAS_A_QUERY.matcher(earlier.words).lookingAt()) {
                throw refusal(
                        earlier,
                        "does more than set up, and has no query to plan. Keep to SET, USE, ADD JAR, temporary views and functions, and statements on tables.");
            }
        }
        Statement last = statements.get(statements.size() - 1);
        if (statements.stream().noneMatch(Statement::isQuery)
                || RUNS_AT_ONCE.matcher(last.words).lookingAt()) {
            throw refusal(
                    last,
                    "is the last statement, and no query that can be planned. End the file with a SELECT, an INSERT or a CREATE TABLE AS.");
        }
        return this;
    }

    private UserException refusal(Statement statement, String why) {
        return new UserException(name + ":" + statement.line + ": "
                + Printable.quoted(statement.words.replaceAll("\\s+", " "), 48) + " " + why);
    }

    /**
     * Returns the statements to send to Spark. SET and ADD lose their comments, which Spark would take as part of the
     * value.
     */
    List<QueryArguments.Statement> toRun() {
        return statements.stream()
                .map(statement -> new QueryArguments.Statement(
                        statement.words.matches("(?is)(SET|ADD)\\b.*") ? statement.words : statement.text,
                        statement.kind()))
                .toList();
    }

    String place(int statement) {
        return statement < 0 ? name : name + ":" + statements.get(Math.min(statement, statements.size() - 1)).line;
    }

    private static int lineEnds(String text) {
        return StringUtils.countMatches(text, '\n');
    }
}
