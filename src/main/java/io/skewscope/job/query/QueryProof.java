package io.skewscope.job.query;

import static java.util.Objects.requireNonNull;

import io.skewscope.base.error.Message;
import io.skewscope.base.text.Printable;
import io.skewscope.engine.remedy.CodeFile;
import io.skewscope.job.Proof;
import io.skewscope.job.Workspace;
import io.skewscope.job.query.spark.QueryArguments;
import io.skewscope.job.query.spark.QueryOutcome;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Has the user's Spark run a query as it is and as a remedy's file has it. */
final class QueryProof {
    private QueryProof() {}

    /** {@code resized} is the query with the number of partitions that the user asked for, or null for its own. */
    static Proof of(Script script, @Nullable CodeFile resized, CodeFile changed, Workspace workspace) {
        Function<CodeFile, List<String>> statements =
                file -> Script.parse(file.name(), requireNonNull(file.text())).texts();
        QueryArguments arguments = new QueryArguments(
                resized == null ? script.texts() : statements.apply(resized),
                null,
                QueryArguments.Purpose.PROVE,
                null,
                workspace.guard().allowed(),
                statements.apply(changed));
        QueryOutcome.Comparison compared =
                requireNonNull(QuerySource.withSpark(() -> new SparkSubmit(workspace).run(script, arguments))
                        .comparison());
        QueryOutcome.Difference ofItsOwn = compared.ofItsOwn();
        QueryOutcome.Difference difference = compared.difference();
        return new Proof(
                difference == null
                        ? Proof.Outcome.SAME
                        : ofItsOwn == null ? Proof.Outcome.DIFFERS : Proof.Outcome.VARIES,
                compared.rows(),
                ofItsOwn != null
                        ? worded(ofItsOwn, "in a second run")
                        : difference != null ? worded(difference, "under the remedy") : null,
                run(compared.before()),
                run(compared.after()),
                null,
                false);
    }

    private static Proof.Run run(QueryOutcome.Run run) {
        return new Proof.Run(run.taskRecords(), run.slowestSeconds());
    }

    private static Message worded(QueryOutcome.Difference row, String where) {
        return Proof.miscount("(" + Printable.escaped(row.row()) + ")", row.own(), row.others(), where);
    }
}
