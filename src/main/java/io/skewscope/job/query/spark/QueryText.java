package io.skewscope.job.query.spark;

import io.skewscope.job.query.rewrite.SqlTokens;
import io.skewscope.job.query.rewrite.Substitution;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.Origin;

/** The user's statements, with the places in them that the nodes of an analysed plan came from. */
final class QueryText {
    /** The tokens of one statement from {@code first} up to, but not including, {@code end}. */
    record Place(int statement, SqlTokens tokens, int first, int end) {
        int depth() {
            return tokens.get(first).depth();
        }
    }

    final List<String> statements;
    private final List<Substitution> read;
    private final Map<Integer, SqlTokens> tokens = new HashMap<>();

    QueryText(List<Substitution> read) {
        this.read = read;
        statements = read.stream().map(Substitution::statement).toList();
    }

    SqlTokens tokens(int statement) {
        return tokens.computeIfAbsent(statement, any -> new SqlTokens(statements.get(statement)));
    }

    /** Returns the query and the temporary views, the last first. These are the statements that may be changed. */
    List<Integer> changeable() {
        return IntStream.iterate(statements.size() - 1, at -> at >= 0, at -> at - 1)
                .filter(at -> at == statements.size() - 1
                        || (tokens(at).get(0).isOneOf("CREATE")
                                && tokens(at).next(0, "VIEW") < tokens(at).size()))
                .boxed()
                .toList();
    }

    /** Returns empty for a node from elsewhere, such as a stored view. */
    Optional<Place> of(LogicalPlan node) {
        Origin origin = node.origin();
        if (origin.sqlText().isEmpty()
                || origin.startIndex().isEmpty()
                || origin.stopIndex().isEmpty()) {
            return Optional.empty();
        }
        // Spark 4.1 keeps the statement as it was typed, though its positions are those after substitution.
        int typed = statements.indexOf(origin.sqlText().get());
        String parsed = typed < 0 ? origin.sqlText().get() : read.get(typed).text();
        return changeable().stream()
                .filter(at -> read.get(at).text().contains(parsed))
                .findFirst()
                .map(statement -> {
                    // Spark's parser counts code points.
                    Substitution own = read.get(statement);
                    IntUnaryOperator token = index -> tokens(statement)
                            .at(own.inStatement(own.text().lastIndexOf(parsed) + parsed.offsetByCodePoints(0, index)));
                    return new Place(
                            statement,
                            tokens(statement),
                            token.applyAsInt((Integer) origin.startIndex().get()),
                            token.applyAsInt((Integer) origin.stopIndex().get()) + 1);
                });
    }
}
