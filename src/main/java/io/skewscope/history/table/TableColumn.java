package io.skewscope.history.table;

import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A column of a table of tasks, with the names that it may have once case, spaces and punctuation are taken out. */
enum TableColumn {
    PARTITION("(spark|shuffle|hash)?(p|part|partition|reducer)(id|idx|index|no|nr|num|number)?"),
    STAGE("stage|stageid"),
    INDEX("index|taskindex"),
    TASK("task|taskid"),
    ATTEMPT("attempt|attemptid|taskattempt|taskattemptid"),
    RECORDS("records|inputrecords|reduceinputrecords|shufflereadrecords|shufflerecordsread|srrecords"),
    /** A second column that is named as {@link #RECORDS} are. */
    OTHER_RECORDS("(?!)"),
    /** The count from a GROUP BY, in which an empty partition has no row. */
    COUNT("count|cnt|rows|rowcount|numrows|recordcount|numrecords"),
    KEYS("keys|groups|inputgroups|reduceinputgroups"),
    BYTES("bytes|shufflebytes|reduceshufflebytes|shufflereadbytes|srbytes"),
    /** Spark's cell of size and records, such as "1.2 GiB / 3,400". */
    SHUFFLE_READ("shuffleread|shufflereadsizerecords"),
    /** The same for what a scan's task read. */
    INPUT("inputsizerecords|inputsize"),
    OUTPUT_ROWS("outputrows"),
    SPILLS("spills|spilledrecords"),
    SECONDS("seconds|secs?|(time|duration|elapsed|elapsedtime)(s|sec|secs|seconds)?"),
    MILLIS("(time|duration|elapsed|elapsedtime)(ms|millis)"),
    START("start|startseconds|starts"),
    /** A date and a time of day. */
    LAUNCH("launchtime"),
    FINISH("finish|finishseconds|finishs|end"),
    HOST("host|hostname|node|executoridhost"),
    STATE("state|status"),
    /** Spark's column of two log links, which a browser copies as separate lines. */
    LOGS("logs"),
    /** A column that is recognised but not used. */
    OTHER("topkey|topkeyrecords|localitylevel|executorid|gctime|errors|schedulerdelay|stageattempt(id)?");

    /** The columns that can identify a row's task, the most reliable first. */
    static final List<TableColumn> IDS = List.of(PARTITION, INDEX, TASK, ATTEMPT);

    private static final Set<TableColumn> FIGURES = EnumSet.of(RECORDS, COUNT, BYTES, SHUFFLE_READ, SECONDS, MILLIS);

    private final Pattern names;

    TableColumn(String names) {
        this.names = Pattern.compile(names);
    }

    static Optional<TableColumn> named(String name) {
        // A log's line may have "partition 3, 7000 bytes", which is no header.
        if (name.strip().matches("\\d.*")) {
            return Optional.empty();
        }
        String letters = name.toLowerCase(Locale.ROOT).replaceAll("[^a-z%]", "");
        return Arrays.stream(values())
                .filter(column -> column.names.matcher(letters).matches())
                .findFirst();
    }

    /**
     * Returns whether the names head a table of tasks. Any data may have an index and a count, so those two alone are
     * not enough.
     */
    static boolean isHeader(List<String> names) {
        Set<TableColumn> columns =
                names.stream().flatMap(name -> named(name).stream()).collect(Collectors.toSet());
        boolean onlyIndex = Collections.disjoint(columns, List.of(PARTITION, TASK, ATTEMPT));
        return onlyIndex
                ? columns.contains(INDEX)
                        && (columns.contains(SHUFFLE_READ) || columns.contains(RECORDS) || columns.contains(LAUNCH))
                : !Collections.disjoint(columns, FIGURES);
    }
}
