package io.skewscope.history.spark;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.skewscope.engine.remedy.PartialAggregation;
import io.skewscope.key.TypeName;
import io.skewscope.model.plan.StagePlan;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Reads one shuffle's keys, and the table that they come from, out of a logged plan. */
final class ExchangeReader {
    private static final Pattern MARK = Pattern.compile("#\\d+L?");
    private static final Pattern ATTRIBUTE = Pattern.compile("([^#()]+)#\\d+(L?)");
    private static final Pattern CAST = Pattern.compile("cast\\((.*) as (\\w+(?:\\(\\d+,\\d+\\))?)\\)");
    private static final Pattern NORMALISED =
            Pattern.compile("knownfloatingpointnormalized\\(normalizenanandzero\\((.*)\\)\\)");
    private static final Pattern FUNCTION = Pattern.compile("(?:partial_|merge_)?([^(]*)\\((distinct )?");

    /** The nodes below the shuffle, down to the first that does not have exactly one child. */
    private final List<PlanNode> chain = new ArrayList<>();

    private ExchangeReader(PlanNode exchange) {
        for (List<PlanNode> below = exchange.children();
                below.size() == 1;
                below = below.get(0).children()) {
            chain.add(below.get(0));
        }
    }

    static StagePlan.Read read(PlanNode exchange) {
        ExchangeReader reader = new ExchangeReader(exchange);
        boolean hashed = exchange.text().startsWith("Exchange hashpartitioning(");
        List<String> items = exchange.text().matches("(?s)Exchange (hash|range)partitioning\\(.*")
                ? PlanNode.items(exchange.text(), '(')
                : List.of();
        List<String> keys = items.subList(0, Math.max(0, items.size() - 1)).stream()
                .map(reader::resolved)
                .toList();
        Integer partitions =
                hashed && !items.isEmpty() && items.get(keys.size()).matches("\\d{1,9}")
                        ? Integer.valueOf(items.get(keys.size()))
                        : null;
        PlanNode scan =
                reader.chain.stream().filter(PlanNode::isScan).findFirst().orElse(null);
        boolean direct = hashed
                && scan != null
                && reader.chain.stream()
                        .noneMatch(node -> node.isShuffle()
                                || node.name().equals("Generate")
                                || node.name().equals("Expand"));
        List<StagePlan.Column> columns = keys.stream()
                .flatMap(key -> direct ? column(key, requireNonNull(scan)).stream() : Stream.empty())
                .toList();
        return new StagePlan.Read(
                scan == null ? null : table(scan),
                keys.stream().map(key -> MARK.matcher(key).replaceAll("")).toList(),
                partitions,
                columns.size() == keys.size() ? columns : List.of(),
                !keys.isEmpty() && keys.stream().allMatch(reader::isNeverNull),
                reader.combining(),
                0,
                List.of(),
                null);
    }

    /** Returns the expression behind a key, following any aliases that projections gave it. */
    private String resolved(String key) {
        String expression = key;
        for (PlanNode node : chain) {
            String alias = " AS " + expression;
            if (node.text().contains(alias)) {
                expression = PlanNode.items(node.text(), '[').stream()
                        .filter(item -> item.endsWith(alias))
                        .findFirst()
                        .map(item -> item.substring(0, item.length() - alias.length()))
                        .orElse(expression + " (computed)");
            }
        }
        Matcher normalised = NORMALISED.matcher(expression);
        return normalised.matches() ? normalised.group(1) : expression;
    }

    private static Optional<StagePlan.Column> column(String key, PlanNode scan) {
        Matcher cast = CAST.matcher(key);
        Matcher attribute = ATTRIBUTE.matcher(cast.matches() ? cast.group(1) : key);
        if (!attribute.matches()) {
            return Optional.empty();
        }
        String name = attribute.group(1);
        Optional<String> stored = PlanNode.items(scan.metadata("ReadSchema"), '<').stream()
                .filter(field -> field.startsWith(name + ":"))
                .map(field -> field.substring(name.length() + 1))
                .findFirst();
        String type = cast.matches()
                ? cast.group(2)
                : stored.orElse(attribute.group(2).isEmpty() ? null : "bigint");
        return Optional.of(new StagePlan.Column(name, type == null ? null : TypeName.parse(type)));
    }

    private boolean isNeverNull(String key) {
        Matcher cast = CAST.matcher(key);
        String inner = cast.matches() ? cast.group(1) : key;
        return chain.stream()
                .anyMatch(node -> node.name().equals("Filter")
                        && (node.text().contains("isnotnull(" + key + ")")
                                || node.text().contains("isnotnull(" + inner + ")")));
    }

    private PartialAggregation combining() {
        return chain.stream()
                .takeWhile(node -> !node.isShuffle())
                .filter(node -> node.name().endsWith("Aggregate"))
                .findFirst()
                .map(node -> PartialAggregation.of(functions(node.text())))
                .orElse(PartialAggregation.NONE);
    }

    /** Returns the names of an aggregate's functions. Spark cuts a long list, and the rest is then taken to be small. */
    private static List<String> functions(String aggregate) {
        return PlanNode.items(StringUtils.substringAfter(aggregate, "functions="), '[').stream()
                .filter(call -> !call.isBlank())
                .map(FUNCTION::matcher)
                .map(call -> !call.lookingAt()
                                || (call.group(2) != null
                                        && PartialAggregation.of(List.of(call.group(1))) == PartialAggregation.SUMS)
                        ? PartialAggregation.OF_DISTINCT_VALUES
                        : call.group(1))
                .toList();
    }

    /**
     * Returns the table's name: the last part of its first path, ignoring partition folders, or else its name in the
     * catalog.
     */
    private static @Nullable String table(PlanNode scan) {
        Matcher catalog = Pattern.compile("Scan \\w+ (?:\\S+\\.)?(\\S+)|BatchScan (?:\\w+\\.)*(\\w+)")
                .matcher(scan.name().strip());
        Stream<String> paths = PlanNode.items(
                scan.metadata("Location").isEmpty()
                        ? StringUtils.substringAfter(scan.text(), "Location:")
                        : scan.metadata("Location"),
                '[')
                .stream();
        return paths.findFirst()
                .map(path -> path.replaceFirst("(/[^/]*=[^/]*)*/?$", "").replaceFirst(".*/", ""))
                .filter(name -> !name.isEmpty() && !name.endsWith("..."))
                .orElse(catalog.matches() ? requireNonNullElse(catalog.group(1), catalog.group(2)) : null);
    }
}
