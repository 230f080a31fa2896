package io.skewscope.advice.diagnose;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.base.error.UserException;
import io.skewscope.engine.partition.PartitionFailure;
import io.skewscope.engine.partition.Partitioner;
import io.skewscope.engine.partition.PartitionerFactory;
import io.skewscope.job.CountedStage;
import io.skewscope.key.Key;
import io.skewscope.key.KeyFormat;
import io.skewscope.key.KeyLabel;
import io.skewscope.model.Simulation;
import io.skewscope.model.load.KeyCost;
import io.skewscope.model.load.Spread;
import io.skewscope.model.load.Workload;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Keys on the heaviest partition that the partitioner never separates, since it reads only a part that they share. No
 * other reducer count can spread them.
 *
 * @param shared the text that the keys have in common; empty if that part can't be shown
 * @param load the keys' total load, in the cost model's unit
 */
public record HotPart(int partition, String shared, boolean isPrefix, KeyLabel example, long keys, double load) {
    /** Keys that share a partition at both this count and the stage's are assumed to share one at every count. */
    private static final int WIDE_COUNT = 999_983;

    static Optional<HotPart> find(CountedStage stage, Workload workload, Simulation simulation) {
        PartitionerFactory partitioners = stage.spec().partitioners();
        boolean known = partitioners.readsPartOfKey();
        Spread spread = simulation.phase().spread().orElseThrow();
        int partition = spread.heaviest();
        // A key class's own hashCode() may read only part of the key, just as a partitioner may.
        if ((!known && partitioners.userCode().isEmpty())
                || stage.splitsKeys()
                || simulation.loads().keysOn(partition) < 2) {
            return Optional.empty();
        }
        try {
            Partitioner own = partitioners.forCount(spread.count());
            Partitioner wide = partitioners.forCount(WIDE_COUNT);
            ToIntFunction<Key> group = key -> own.partition(key) == partition ? wide.partition(key) : -1;
            Members members = Members.of(
                    workload, stage.spec().format(), simulation.loads().cost(), group);
            if (members.keys < 2 || members.load <= spread.mean()) {
                return Optional.empty();
            }
            KeyLabel example = stage.spec().format().label(members.example);
            Optional<String> prefix = members.prefixes().stream()
                    .filter(text -> known || members.areAllWith(text))
                    .findFirst();
            return prefix.map(text -> new HotPart(
                            partition,
                            text.replaceFirst("[^\\p{L}\\p{N}]$", ""),
                            true,
                            example,
                            members.keys,
                            members.load))
                    .or(() -> Optional.of(new HotPart(
                                    partition,
                                    known ? members.sharedFields() : members.tellingFields(),
                                    false,
                                    example,
                                    members.keys,
                                    members.load))
                            .filter(part -> known || !part.shared.isEmpty()));
        } catch (PartitionFailure | UserException notAtThatCount) {
            return Optional.empty();
        }
    }

    /** The keys of the heaviest group. A group is a set of keys that share a partition at both counts. */
    private static final class Members {
        private static final Pattern BETWEEN_FIELDS = Pattern.compile("[^\\p{L}\\p{N}]+");

        private final Workload workload;
        private final KeyFormat format;
        private @Nullable String prefix;
        private List<String> fields = List.of();
        private Key example = Key.EMPTY;
        private double exampleLoad;
        private long keys;
        private double load;

        private Members(Workload workload, KeyFormat format) {
            this.workload = workload;
            this.format = format;
        }

        static Members of(Workload workload, KeyFormat format, KeyCost cost, ToIntFunction<Key> group) {
            double[] loads = new double[WIDE_COUNT];
            workload.forEach((key, records, bytes, matched) -> {
                int own = group.applyAsInt(key);
                if (own >= 0) {
                    loads[own] += cost.of(records, bytes, matched);
                }
            });
            int heaviest = Spread.of(loads).map(Spread::heaviest).orElse(0);
            Members members = new Members(workload, format);
            workload.forEach((key, records, bytes, matched) -> {
                if (group.applyAsInt(key) == heaviest) {
                    members.add(key, cost.of(records, bytes, matched));
                }
            });
            return members;
        }

        private void add(Key key, double keyLoad) {
            String text = format.display(key);
            List<String> own = BETWEEN_FIELDS.splitAsStream(text).toList();
            fields =
                    prefix == null ? own : fields.stream().filter(own::contains).toList();
            prefix = prefix == null ? text : StringUtils.getCommonPrefix(prefix, text);
            if (keyLoad > exampleLoad || (keyLoad == exampleLoad && key.compareTo(example) < 0)) {
                example = key.copy();
                exampleLoad = keyLoad;
            }
            keys++;
            load += keyLoad;
        }

        /**
         * Returns the common prefix up to its last whole field, and then all of it. For US:android and US:apple these
         * are "US:" and "US:a".
         */
        List<String> prefixes() {
            // The next field's name, in a key that is shown by its fields, says nothing.
            String all = requireNonNullElse(prefix, "").replaceFirst("(?<=,) \\w+=\\w*$", "");
            return Stream.of(all.replaceFirst("[\\p{L}\\p{N}]+$", ""), all)
                    .filter(text -> text.codePoints().anyMatch(Character::isLetterOrDigit))
                    .distinct()
                    .toList();
        }

        /** Returns whether exactly these keys have the prefix, and it is not merely one that all keys have. */
        boolean areAllWith(String text) {
            LongAdder with = new LongAdder();
            workload.forEach((key, records, bytes, matched) ->
                    with.add(format.display(key).startsWith(text) ? 1 : 0));
            return with.sum() == keys && keys < workload.counts().distinctKeys();
        }

        /** Returns the shared fields that few other keys have. That leaves out the names in {@code (shop=7, day=3)}. */
        String tellingFields() {
            Map<String, Long> keysWith = new HashMap<>();
            workload.forEach((key, records, bytes, matched) -> BETWEEN_FIELDS
                    .splitAsStream(format.display(key))
                    .filter(fields::contains)
                    .distinct()
                    .forEach(field -> keysWith.merge(field, 1L, Long::sum)));
            long most = Math.min(2 * keys, workload.counts().distinctKeys() - 1);
            return fields.stream()
                    .filter(field -> keysWith.getOrDefault(field, 0L) <= most)
                    .collect(Collectors.joining(" "))
                    .strip();
        }

        String sharedFields() {
            return String.join(" ", fields).strip();
        }
    }
}
