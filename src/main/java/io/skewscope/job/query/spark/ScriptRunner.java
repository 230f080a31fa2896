package io.skewscope.job.query.spark;

import io.skewscope.job.query.rewrite.Substitution;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.internal.VariableSubstitution;

/** Runs a script's statements but the last in a session, and makes sure that each variable has a value. */
final class ScriptRunner {
    /** Hive's and Spark's shells take this as setting the name alone, but a session does not. */
    private static final Pattern SETS_VARIABLE = Pattern.compile("(?i)SET\\s+(hiveconf:([\\w.]+))\\s*=");

    /** Spark would put nothing in the variable's place. */
    static final class NoValue extends RuntimeException {
        final QueryOutcome.NoValue outcome;

        NoValue(QueryOutcome.NoValue outcome) {
            this.outcome = outcome;
        }
    }

    private final Map<String, String> variables;

    /** The statement that is being run or planned, or -1 before the first. */
    int statement = -1;

    ScriptRunner(Map<String, String> variables) {
        this.variables = variables;
    }

    /** Returns each statement as Spark reads it. */
    List<Substitution> setUp(SparkSession session, List<String> statements) {
        variables.forEach(session.conf()::set);
        List<Substitution> read = new ArrayList<>();
        for (String sql : statements) {
            statement = read.size();
            read.add(SQLConf.withExistingConf(session.sessionState().conf(), () -> substituted(session, sql)));
            if (read.size() < statements.size()) {
                // A proof runs the script several times, and a global view outlives its session.
                session.sql(sql.replaceFirst("(?i)^CREATE\\s+GLOBAL", "CREATE OR REPLACE GLOBAL"));
                Matcher setting = SETS_VARIABLE.matcher(sql);
                if (setting.lookingAt()) {
                    session.conf().set(setting.group(2), session.conf().get(setting.group(1)));
                }
            }
        }
        return read;
    }

    private Substitution substituted(SparkSession session, String sql) {
        VariableSubstitution spark = new VariableSubstitution();
        SQLConf settings = session.sessionState().conf();
        for (MatchResult variable :
                settings.variableSubstituteEnabled() ? Substitution.variablesIn(sql) : List.<MatchResult>of()) {
            String value = spark.substitute(variable.group());
            if (value.equals(variable.group()) || (value.isEmpty() && !settings.contains(variable.group(1)))) {
                throw new NoValue(new QueryOutcome.NoValue(statement, variable.group(), variable.group(1)));
            }
        }
        return new Substitution(sql, spark::substitute);
    }
}
