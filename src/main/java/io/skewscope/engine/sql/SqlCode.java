package io.skewscope.engine.sql;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.skewscope.engine.remedy.JoinKind;
import io.skewscope.engine.remedy.Operation;
import io.skewscope.engine.remedy.Remedy;
import io.skewscope.engine.remedy.RemedyCode;
import io.skewscope.engine.remedy.SaltColumn;
import io.skewscope.engine.remedy.SourceTable;
import io.skewscope.key.KeyType;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes a remedy as SQL. The user must fill in the aggregate, and the table names unless a query supplied them. */
final class SqlCode {
    private static final String SALT = SaltColumn.NAME;
    private static final String SALT_NOTE =
            "-- The salt comes from a hash of the whole row, so a retried task gives each row the same one. Rows must differ for it to spread them.\n";

    private final Remedy remedy;
    private final RemedyCode.Target target;
    private final SqlRemedies remedies;
    private final SqlDialect dialect;
    private final SourceTable left;
    private final SourceTable right;

    SqlCode(Remedy remedy, RemedyCode.Target target, SqlRemedies remedies) {
        this.remedy = remedy;
        this.target = target;
        this.remedies = remedies;
        dialect = remedies.dialect();
        left = target.input();
        right = target.otherSide();
    }

    String text() {
        String count = target.countCode() + "\n";
        String unnamed = (left.from() == null
                        ? ""
                        : "-- This is one stage of the query. Put its own filters, other joins and columns back.\n")
                + (left.keys().isEmpty()
                        ? "-- The key was not a named column. Select it into one, and put that in place of your_key_1.\n"
                        : "");
        if (remedy instanceof Remedy.Broadcast broadcast) {
            return unnamed + dialect.beforeBroadcast(broadcast.bytes()) + "SELECT " + dialect.broadcastHint()
                    + output("l.", "r.") + "\nFROM " + from(left, "your_table") + " l\n" + joinWord()
                    + from(right, "other_table") + " r ON " + equal(keys(left, "l."), keys(right, "r.")) + ";\n";
        }
        if (remedy instanceof Remedy.Settings settings) {
            return settings.asSql();
        }
        if (remedy instanceof Remedy.Salts || remedy instanceof Remedy.IsolatingSalts) {
            // Setting the number of reducers on Tez would change the hash that the salts were chosen with.
            return (remedies.hashOnceCountIsSet().isEmpty() ? count : "")
                    + unnamed
                    + (remedy instanceof Remedy.IsolatingSalts
                            ? isolating()
                            : target.operation().isJoin() ? join() : aggregate());
        }
        if (remedy instanceof Remedy.SetCount) {
            return count;
        }
        throw remedy.unwritten("SQL");
    }

    private static String from(SourceTable table, String placeholder) {
        return requireNonNullElse(table.from(), placeholder);
    }

    private List<String> keys(SourceTable table, String prefix) {
        return IntStream.range(0, remedies.types().size())
                .mapToObj(at -> key(table, prefix, at))
                .toList();
    }

    private String key(SourceTable table, String prefix, int at) {
        if (table.keys().isEmpty()) {
            return prefix + "your_key_" + (at + 1);
        }
        if (table.from() != null) {
            return table.keys().get(at).replace(SourceTable.OWN_COLUMN, prefix);
        }
        String column = dialect.column(prefix, table.keys().get(at));
        Pattern pattern = table.pattern();
        if (pattern == null) {
            return column;
        }
        String match = "regexp_extract(" + column + ", " + SqlText.string(pattern.pattern()) + ", "
                + Math.min(1, pattern.matcher("").groupCount()) + ")";
        KeyType type = remedies.types().get(at);
        return type.isText() ? match : "CAST(" + match + " AS " + type.title().toUpperCase(Locale.ROOT) + ")";
    }

    private List<String> carriedKeys(String prefix) {
        return IntStream.range(0, remedies.types().size())
                .mapToObj(at -> prefix + "skew_key_" + (at + 1))
                .toList();
    }

    private static String pairs(List<String> firsts, String between, List<String> seconds, String separator) {
        return IntStream.range(0, firsts.size())
                .mapToObj(at -> firsts.get(at) + between + seconds.get(at))
                .collect(joining(separator));
    }

    private static String equal(List<String> firsts, List<String> seconds) {
        return pairs(firsts, " = ", seconds, " AND ");
    }

    private String salt(SaltColumn.Use use, List<String> keys, String hashed) {
        return new SaltColumn(use, keys, hashed).sql(remedies.cases(remedy));
    }

    private String salted(String fields, String hashed) {
        return "WITH salted AS (\n  SELECT " + fields + ", " + pairs(keys(left, "l."), " AS ", carriedKeys(""), ", ")
                + ", " + salt(SaltColumn.Use.PICK, keys(left, "l."), hashed) + " AS " + SALT + "\n  FROM "
                + from(left, "your_table") + " l\n),\n";
    }

    private String isolating() {
        String own = salt(SaltColumn.Use.ONLY, keys(left, "l."), "");
        String table = "\nFROM " + from(left, "your_table") + " l\n";
        if (target.operation().isJoin() && joinKind() != JoinKind.EXISTENCE) {
            return "SELECT " + output("l.", "r.") + table + joinWord() + from(right, "other_table") + " r ON "
                    + equal(keys(left, "l."), keys(right, "r.")) + "\n  AND " + own + " = "
                    + salt(SaltColumn.Use.ONLY, keys(right, "r."), "") + ";\n";
        }
        return "-- Add the CASE to the end of your own GROUP BY, PARTITION BY or DISTRIBUTE BY. It depends on the key alone, so no result changes.\n"
                + "SELECT l.*" + table + "DISTRIBUTE BY " + String.join(", ", keys(left, "l.")) + ", " + own + ";\n";
    }

    private String aggregate() {
        String keys = String.join(", ", carriedKeys(""));
        List<String> names = left.from() == null && !left.keys().isEmpty()
                ? left.keys().stream().map(name -> dialect.column("", name)).toList()
                : carriedKeys("");
        boolean distinct = target.operation() instanceof Operation.DistinctCount;
        String counted = left.value() == null ? "your_value" : dialect.column("", left.value());
        return dialect.beforeMerge()
                + (distinct
                        ? "-- The salt comes from the counted column, so each value is in one piece of its key, and the pieces' counts add up.\n"
                        : "-- Put your own aggregate in place of count(*), and what merges its parts in place of sum(part).\n-- A distinct count, a median or a percentile can't be merged from its parts.\n"
                                + SALT_NOTE)
                + salted("l.*", distinct ? counted : dialect.wholeRow()) + "parts AS (\n  SELECT " + keys + ", " + SALT
                + ", count(" + (distinct ? "DISTINCT " + counted : "*") + ") AS part\n  FROM salted\n  GROUP BY " + keys
                + ", " + SALT + "\n)\n"
                + "SELECT " + pairs(carriedKeys(""), " AS ", names, ", ")
                + ", sum(part) AS total\nFROM parts\nGROUP BY " + keys + ";\n";
    }

    /**
     * Writes a salted join, which copies the other side's rows of a split key once for each salt. A null key matches
     * nothing, and needs no copies.
     */
    private String join() {
        boolean packs = dialect.packsRows();
        // Even a single salt is exploded, since Spark would fold a constant out of the key.
        String copies = "  LATERAL VIEW explode(" + salt(SaltColumn.Use.ALL, keys(right, "r."), "") + ") copies AS "
                + SALT + "\n";
        return SALT_NOTE + salted(packs ? "struct(l.*) AS fields" : "l.*", dialect.wholeRow())
                + "replicated AS (\n  SELECT " + (packs ? "struct(r.*) AS fields" : "r.*") + ", "
                + pairs(keys(right, "r."), " AS ", carriedKeys(""), ", ") + ", "
                + SALT + "\n  FROM " + from(right, "other_table") + " r\n"
                + copies + ")\nSELECT "
                + (packs
                        ? output("l.fields.", "r.fields.")
                        : Stream.of(named(left, "l."), named(right, "r."))
                                .filter(names -> !names.isEmpty())
                                .collect(joining(", ")))
                + "\nFROM salted l\n" + joinWord() + "replicated r ON " + equal(carriedKeys("l."), carriedKeys("r."))
                + " AND l." + SALT + " = r." + SALT + ";\n";
    }

    private JoinKind joinKind() {
        return target.operation().asJoin().orElseThrow().kind();
    }

    private String joinWord() {
        return switch (joinKind()) {
            case INNER -> "JOIN ";
            case LEFT_OUTER -> "LEFT JOIN ";
            case FULL_OUTER -> "FULL JOIN ";
            case SEMI -> "LEFT SEMI JOIN ";
            case ANTI -> "LEFT ANTI JOIN ";
            case EXISTENCE -> throw new IllegalStateException("an existence join has no word of its own");
        };
    }

    private String output(String leftPrefix, String rightPrefix) {
        boolean clashes = right.columns().stream().anyMatch(this::isOnTheLeft);
        String others = clashes ? named(right, rightPrefix) : rightPrefix + "*";
        return leftPrefix + "*"
                + (others.isEmpty() || joinKind() == JoinKind.SEMI || joinKind() == JoinKind.ANTI ? "" : ", " + others);
    }

    /**
     * Lists a side's columns without repeating a name, so that the result can be saved. A key that has the same name on
     * both sides is kept once, as with USING.
     */
    private String named(SourceTable table, String prefix) {
        if (table.columns().isEmpty()) {
            return prefix + "*";
        }
        boolean isOther = prefix.startsWith("r.");
        return table.columns().stream()
                .filter(name -> !(isOther && isSharedKey(name)))
                .map(name -> dialect.column(prefix, name)
                        + (isOther && isOnTheLeft(name) ? " AS " + dialect.column("", "other_" + name) : ""))
                .collect(joining(", "));
    }

    private boolean isSharedKey(String name) {
        UnaryOperator<String> bare =
                key -> key.replace(SourceTable.OWN_COLUMN, "").replace("`", "");
        return left.pattern() == null
                && Stream.of(left, right)
                        .allMatch(side -> side.keys().stream().map(bare).anyMatch(name::equalsIgnoreCase));
    }

    private boolean isOnTheLeft(String name) {
        return Stream.concat(left.columns().stream(), left.keys().stream()).anyMatch(name::equalsIgnoreCase);
    }
}
