package io.skewscope.job.query;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewscope.InFolder;
import io.skewscope.Run;
import io.skewscope.job.query.spark.QueryArguments;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptTest extends InFolder {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT ';'",
                "SELECT \"a;\\\";\"",
                "SELECT 'it\\'s;'",
                "SELECT `a;\\` FROM t",
                "SELECT r'\\', ';'",
                "SELECT 1 -- it's;\n+ 1",
                "SELECT /* a; /* b; */ ; */ 1",
                "SELECT /*+ REPARTITION(3) */ 1",
                "SELECT 'a''b;'"
            })
    void aSemicolonInAStringOrACommentEndsNothing(String query) {
        assertThat(Script.parse("q.sql", "-- first; \nSET a=1 -- why\n;;\n" + query + ";\n-- end;")
                        .toRun())
                .extracting(QueryArguments.Statement::text)
                .containsExactly("SET a=1", query);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/* SET */ DROP DATABASE d",
                "CREATE VIEW v AS SELECT 1",
                "create function f AS 'F'",
                "CACHE TABLE t",
                "CREATE /* TEMPORARY VIEW */ DATABASE d",
                "CALL system.expire('t')",
                "SETTLE"
            })
    void anEarlierStatementMustSetUpOrBeOnATable(String statement) {
        assertThat(Run.refusal(
                        "analyze", "--sql", write("q.sql", "\ufeffuse db;\r\n\r\n" + statement + ";\r\nSELECT 1")))
                .contains("q.sql:3", "does more than set up");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "EXECUTE IMMEDIATE 'DROP TABLE t'|no query",
                "CALL system.expire('t')|no query",
                "SET a=1;|no query",
                "-- nothing|no statement",
                "SELECT 'a|never closes"
            })
    void theLastMustBeOneThatCanBePlanned(String sql, String message) {
        assertThat(Run.refusal("analyze", "--sql", write("q.sql", sql))).contains(message);
    }
}
