package io.skewscope.job.data;

import io.skewscope.base.error.Argument;
import io.skewscope.base.error.Setting;
import io.skewscope.base.error.Warning;
import io.skewscope.base.text.Printable;
import io.skewscope.engine.KeyRequest;
import io.skewscope.engine.remedy.JoinKind;
import io.skewscope.engine.remedy.Operation;
import io.skewscope.input.request.InputRequest;
import io.skewscope.input.request.Selection;
import io.skewscope.input.request.TextOptions;
import io.skewscope.job.JoinRequest;
import io.skewscope.key.TypeName;
import io.skewscope.model.plan.StagePlan;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Pairs the data that a user gave with the tables that a stage's plan reads. */
final class PlannedTables {
    /** Matches Spark's name for a column of a file without a header. */
    private static final Pattern POSITION = Pattern.compile("_c(\\d{1,8})");

    private record Side(StagePlan.Read read, List<String> paths) {
        List<String> columns() {
            return read.key().columns().stream()
                    .map(column -> POSITION.matcher(column.name()).matches()
                            ? Integer.toString(Integer.parseInt(column.name().substring(2)) + 1)
                            : column.name())
                    .toList();
        }
    }

    private final DataSource source;
    private final StagePlan plan;
    private final List<Side> sides;

    PlannedTables(DataSource source, StagePlan plan) {
        this.source = source;
        this.plan = plan;
        List<String> paths = source.input().paths();
        sides = plan.reads().stream()
                .map(read -> new Side(
                        read,
                        plan.reads().size() == 1 && paths.stream().noneMatch(path -> isOf(path, read))
                                ? paths
                                : paths.stream()
                                        .filter(path -> isOf(path, read))
                                        .toList()))
                .filter(side -> !side.paths.isEmpty())
                .toList();
    }

    /**
     * Returns whether the path is named like the table that the plan reads. A copy may have gained or lost an
     * extension, as in {@code clicks.csv.gz} for {@code clicks}.
     */
    private static boolean isOf(String path, StagePlan.Read read) {
        String name = path.replaceFirst("(/[^/]*[=*][^/]*)*/?$", "").replaceFirst(".*/", "");
        String table = read.key().table();
        return table != null
                && (name.equalsIgnoreCase(table)
                        || (name + ".")
                                .startsWith(
                                        table.replaceFirst("\\.(csv|tsv|json|jsonl|parquet|orc|avro)(\\.\\w+)?$", "")
                                                + "."));
    }

    /**
     * Returns whether the plan may choose the keys: the user must have given no key pattern or other side, and either
     * no key columns or exactly those of the plan.
     */
    boolean applies() {
        Selection selection = source.input().selection();
        List<String> keys = selection.keys();
        return selection.keyPattern() == null
                && source.join().otherPaths().isEmpty()
                && (keys.isEmpty()
                        || (!sides.isEmpty()
                                && sides.stream()
                                        .allMatch(side -> side.columns().equals(keys))));
    }

    Optional<Warning> obstacle() {
        boolean joinsTwo = plan.reads().size() == (plan.join() == null ? 1 : 2);
        if (!joinsTwo
                || (sides.isEmpty() ? plan.reads().stream() : sides.stream().map(Side::read))
                        .anyMatch(read -> read.key().columns().isEmpty())) {
            return Optional.of(Warning.of(
                    "This stage is shuffled by %s, which only Spark can work out, so no key is named. Pass the query with %s.",
                    Printable.list(plan.reads().stream()
                            .flatMap(read -> read.key().expressions().stream())
                            .distinct()
                            .toList()),
                    Setting.SQL));
        }
        return sides.isEmpty()
                ? Optional.of(Warning.of(
                        "No %s has the last name of a table of this stage (%s), so no key is named.",
                        Setting.DATA,
                        Printable.list(plan.reads().stream()
                                .flatMap(read -> Stream.ofNullable(read.key().table()))
                                .toList())))
                : Optional.empty();
    }

    DataSource source() {
        Side first = sides.get(0);
        InputRequest given = source.input();
        TextOptions text = first.read.key().columns().stream()
                        .allMatch(column -> POSITION.matcher(column.name()).matches())
                ? given.text().with(TextOptions.Flag.NO_HEADER)
                : given.text();
        List<TypeName> types = sides.stream()
                .map(side -> side.read.key().columns().stream()
                        .flatMap(column -> Stream.ofNullable(column.type()))
                        .toList())
                .filter(known -> known.size() == first.read.key().columns().size())
                .findFirst()
                .orElse(List.of());
        KeyRequest key = source.partitioning().key().orInZone(plan.timeZone());
        JoinRequest join = sides.size() > 1
                ? new JoinRequest(
                        plan.operation(), sides.get(1).paths, sides.get(1).columns())
                : new JoinRequest(
                        first.read.key().dropsNulls()
                                ? Operation.Join.of(JoinKind.INNER)
                                : plan.join() == null ? plan.operation() : Operation.Join.of(JoinKind.LEFT_OUTER),
                        List.of(),
                        List.of());
        return new DataSource(
                new InputRequest(first.paths, given.selection().withKeys(first.columns()), text),
                source.partitioning().withKey(key.types().isEmpty() ? key.withTypes(types) : key),
                source.shuffle(),
                join,
                source.fromRun());
    }

    /** Returns the options that a command needs to read the data in the same way without the plan. */
    List<Argument> arguments() {
        DataSource planned = source();
        KeyRequest key = planned.partitioning().key();
        List<Argument> arguments = new ArrayList<>();
        planned.input().selection().keys().forEach(column -> arguments.add(Setting.KEY.to(column)));
        if (planned.input().text().has(TextOptions.Flag.NO_HEADER)) {
            arguments.add(Setting.NO_HEADER.on());
        }
        if (!key.types().isEmpty()) {
            arguments.add(Setting.KEY_TYPE.to(TypeName.joined(key.types())));
        }
        if (key.timeZone() != null
                && key.types().stream().anyMatch(type -> type.name().matches("date|timestamp"))) {
            arguments.add(Setting.TIME_ZONE.to(key.timeZone()));
        }
        // An operation that can't be split is left out, since its name alone would let fix offer remedies that the plan
        // rules out.
        if (plan.operation().allowsSplitting()) {
            arguments.add(Setting.OPERATION.to(plan.operation().label()));
        }
        if (plan.operation().isJoin() && plan.operation().allowsSplitting()) {
            planned.join().otherPaths().forEach(path -> arguments.add(Setting.OTHER_SIDE.to(path)));
            planned.join().otherKeys().stream()
                    .filter(any -> !planned.join()
                            .otherKeys()
                            .equals(planned.input().selection().keys()))
                    .forEach(column -> arguments.add(Setting.OTHER_KEY.to(column)));
        }
        return arguments;
    }
}
