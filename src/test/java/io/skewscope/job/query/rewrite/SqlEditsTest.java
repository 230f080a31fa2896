package io.skewscope.job.query.rewrite;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlEditsTest {
    private static final String QUERY =
            "SELECT a, (SELECT max(b) FROM u GROUP BY c) /* FROM */ FROM t GROUP BY f(a, 'x,y'), b ORDER BY 1";
    private final SqlTokens tokens = new SqlTokens(QUERY);

    @Test
    void aWordIsFoundAtItsOwnDepthAndNotInAComment() {
        int from = tokens.next(0, "FROM");
        assertThat(tokens.get(from).start()).isEqualTo(QUERY.indexOf("FROM t"));
        assertThat(tokens.enclosing(from, "SELECT")).isZero();
        assertThat(tokens.get(tokens.enclosing(tokens.at(QUERY.indexOf("u GROUP")), "SELECT"))
                        .start())
                .isEqualTo(QUERY.indexOf("SELECT max"));
    }

    @Test
    void aListIsSplitOnlyAtItsOwnCommas() {
        int first = tokens.next(0, "GROUP") + 2;
        assertThat(tokens.operands(first, tokens.next(first, "ORDER"))).containsExactly("f(a, 'x,y')", "b");
    }

    @Test
    void editsAreAppliedByPlaceWhateverTheirOrder() {
        String script = "SET a=1;\nSELECT * FROM t";
        List<Edit> edits = List.of(
                Edit.inserting(1, 15, " LIMIT 1"), new Edit(1, 7, 8, List.of("x, y")), new Edit(0, 6, 7, List.of("2")));
        assertThat(Edit.applyAll(edits, script, statement -> statement == 0 ? 0 : 9, List.of()))
                .isEqualTo("SET a=2;\nSELECT x, y FROM t LIMIT 1");
    }

    @Test
    void aPlaceInWhatSparkParsedIsFoundInWhatTheUserTyped() {
        String typed = "SELECT * FROM ${table} JOIN u -- ${unset}";
        Substitution read = new Substitution(typed, variable -> "a_much_longer_name");
        assertThat(Substitution.variablesIn(typed))
                .extracting(variable -> variable.group(1))
                .containsExactly("table");
        assertThat(read.inStatement(read.text().indexOf("JOIN"))).isEqualTo(typed.indexOf("JOIN"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a = 1 AND b = 2                          | a = 1
            a BETWEEN 1 AND 2 AND b                  | a BETWEEN 1 AND 2
            CASE WHEN a OR b AND c THEN 1 END AND d  | CASE WHEN a OR b AND c THEN 1 END
            (a OR b) AND c                           | (a OR b)
            a AND b OR c                             | a AND b OR c
            t.end = 1 AND b                          | t.end = 1
            """)
    void aConjunctEndsAtItsOwnAnd(String condition, String first) {
        SqlTokens tokens = new SqlTokens(condition);
        assertThat(tokens.text(0, tokens.endOfConjunct(0, tokens.size()))).isEqualTo(first);
    }
}
