package io.skewscope.job.query.rewrite;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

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
        assertThat(tokens.items(first, tokens.next(first, "ORDER"))).containsExactly("f(a, 'x,y')", "b");
    }

    @Test
    void editsAreAppliedByPlaceWhateverTheirOrder() {
        String script = "SET a=1;\nSELECT * FROM t";
        List<Edit> edits = List.of(
                Edit.inserting(1, 15, " LIMIT 1"),
                new Edit(1, 7, 8, "x, y", null, ""),
                new Edit(0, 6, 7, "2", null, ""));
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
}
