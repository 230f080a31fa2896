package io.skewscope.job.data;

import io.skewscope.base.error.Argument;
import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.error.Warning;
import io.skewscope.base.io.Workers;
import io.skewscope.base.text.Printable;
import io.skewscope.base.text.Secrets;
import io.skewscope.engine.JobProperties;
import io.skewscope.engine.PartitionRequest;
import io.skewscope.engine.ShuffleSpec;
import io.skewscope.engine.catalog.Engines;
import io.skewscope.engine.catalog.ShuffleSpecs;
import io.skewscope.input.Input;
import io.skewscope.input.request.Columns;
import io.skewscope.input.request.InputRequest;
import io.skewscope.input.request.NoKeyNamed;
import io.skewscope.input.request.TextOptions;
import io.skewscope.input.request.UnreadColumn;
import io.skewscope.input.row.InputWarning;
import io.skewscope.input.row.ReadSummary;
import io.skewscope.input.row.RecordSink;
import io.skewscope.job.JobWarning;
import io.skewscope.job.Workspace;
import io.skewscope.key.Cells;
import io.skewscope.key.Key;
import io.skewscope.key.KeySchema;
import io.skewscope.key.KeyType;
import io.skewscope.key.RowKeys;
import io.skewscope.key.TypeName;
import io.skewscope.key.count.BlockStore;
import io.skewscope.key.count.KeyCounter;
import io.skewscope.key.count.KeyCounts;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Counts each column of an input as a key of its own, in one pass. */
public final class EveryColumn implements AutoCloseable {
    /** Counts past this size spill, since a table often has several columns in which no value repeats. */
    private static final long MOST_HEAP_BYTES = 160L << 20;

    /** An export of counts has few columns. */
    private static final int MOST_COLUMNS_OF_COUNTS = 8;

    /**
     * One column's keys, as the engine sees them.
     *
     * @param arguments the options that make this column the key
     */
    public record Column(String name, List<Argument> arguments, ShuffleSpec spec, KeyCounts counts) {}

    private final PartitionRequest partitioning;
    private final JobProperties properties;
    private final Workspace workspace;
    private final BlockStore store;
    private final List<Warning> warnings = new ArrayList<>();
    private final List<String> selectors = new ArrayList<>();
    private final InputRequest request;
    private final Input input;
    private boolean fieldsMayBeAbsent;

    /** Opens the columns that the request names as keys, or else all that can be a key. */
    public EveryColumn(
            InputRequest asked, PartitionRequest partitioning, JobProperties properties, Workspace workspace) {
        this.partitioning = partitioning;
        this.properties = properties;
        this.workspace = workspace;
        if (asked.selection().keyPattern() != null) {
            throw new UserException("%s gives one key. Pass it to `skewscope analyze`.", Setting.KEY_PATTERN);
        }
        workspace.sources().keep(asked.paths(), workspace::scratch);
        selectors.addAll(
                asked.selection().keys().isEmpty()
                        ? listed(asked)
                        : asked.selection().keys());
        request = fieldsMayBeAbsent
                ? new InputRequest(
                        asked.paths(), asked.selection(), asked.text().with(TextOptions.Flag.MISSING_AS_NULL))
                : asked;
        input = openUsable();
        store = new BlockStore(
                workspace.sources().tempDir(),
                Math.min(MOST_HEAP_BYTES, Runtime.getRuntime().maxMemory() / 4));
    }

    private List<String> listed(InputRequest asked) {
        try (Input keyed = new Input(asked, workspace.sources())) {
            throw new UserException(
                    "%s has its own key, and no columns. Pass it to `skewscope analyze`.", keyed.name());
        } catch (NoKeyNamed all) {
            fieldsMayBeAbsent = all.areFields;
            List<String> weights = Stream.of(
                            asked.selection().count(), asked.selection().bytes())
                    .filter(Objects::nonNull)
                    .toList();
            return IntStream.range(0, all.selectors.size())
                    .filter(at -> weights.stream()
                            .noneMatch(weight -> Columns.isSameName(all.selectors.get(at), weight)
                                    || Columns.position(weight, all.selectors.size()) == at))
                    .mapToObj(all.selectors::get)
                    .toList();
        }
    }

    private Input open(List<String> keys) {
        return new Input(request.withSelection(request.selection().withKeys(keys)), workspace.sources());
    }

    /** Opens the input, leaving out each column of a type that is not read or that the engine's hash does not cover. */
    private Input openUsable() {
        while (!selectors.isEmpty()) {
            try {
                Input opened = open(List.copyOf(selectors));
                Map<String, UserException> refused = refusedByEngine(opened.schema());
                if (refused.isEmpty()) {
                    return opened;
                }
                opened.close();
                refused.forEach(this::leaveOut);
            } catch (UnreadColumn unread) {
                leaveOut(
                        selectors.stream()
                                .filter(name -> Columns.isSameName(name, unread.column))
                                .findFirst()
                                .orElseThrow(() -> unread),
                        unread);
            }
        }
        throw new UserException(
                "No column of %s can be a key. Pass a query with %s to `skewscope analyze`.",
                Secrets.hidden(request.paths().get(0)), Setting.SQL);
    }

    private Map<String, UserException> refusedByEngine(KeySchema schema) {
        Map<String, UserException> refused = new LinkedHashMap<>();
        for (int at = 0; at < selectors.size(); at++) {
            try {
                resolve(partitioning, schema.ofColumn(at));
            } catch (UserException e) {
                refused.put(selectors.get(at), e);
            }
        }
        return refused;
    }

    /** If the last column is refused too, the fault is more likely in the options, so it becomes the error. */
    private void leaveOut(String selector, UserException why) {
        selectors.remove(selector);
        if (selectors.isEmpty()) {
            throw why;
        }
        warnings.add(new JobWarning.ColumnLeftOut(selector, why.message()));
    }

    private ShuffleSpec resolve(PartitionRequest asked, KeySchema column) {
        ShuffleSpec spec = ShuffleSpecs.resolve(workspace.setup(asked, column, properties));
        if (spec.partitioners().userCode().isPresent()) {
            throw new UserException(
                    "Your own partitioner is written for one key. Pass it to `skewscope analyze`, with %s.",
                    Setting.KEY);
        }
        return spec;
    }

    public String name() {
        return input.name();
    }

    public List<Warning> warnings() {
        return warnings;
    }

    /** Reads the input, and passes on one column at a time. Its counts are released when the visitor returns. */
    public ReadSummary count(Consumer<Column> visitor) {
        List<KeyCounter> counters = KeyCounter.several(store, selectors.size());
        KeyType anything = Engines.keyType(TypeName.of("bytes")).orElseThrow();
        ReadSummary summary = input.read(
                new Input.Reading(
                        request.selection().withKeys(selectors),
                        new RowKeys(Collections.nCopies(selectors.size(), anything), List.of()),
                        Workers.count()),
                () -> new RecordSink.Counting(counters),
                workspace.progress());
        warnings.addAll(summary.warnings());
        for (int at = 0; at < selectors.size(); at++) {
            KeySchema schema = input.schema().ofColumn(at);
            ShuffleSpec spec = resolve(partitioning, schema);
            spec = DataReader.withInferredTypes(
                            partitioning,
                            schema,
                            spec.engine(),
                            summary.totals().seen().ofColumn(at))
                    .map(typed -> resolve(typed, schema))
                    .orElse(spec);
            DataReader.requireOneKindOfNull(input, spec.engine(), partitioning);
            boolean hasNulls = counters.get(at).hasPackedKeys();
            KeyCounts spelled = counters.get(at).finish();
            String name = schema.columns().get(0).isBlank()
                    ? selectors.get(at)
                    : schema.columns().get(0);
            if (!spec.format().types().get(0).isBinary()) {
                noteInvalidText(name, spelled);
            }
            try (KeyCounts counts = spec.format().keepsOneCell() && !hasNulls
                    ? spelled
                    : spelled.rekeyed(spec.format()::fromSpelling)) {
                requireNoUnusedCounts(at, summary.totals().records(), counts.distinctKeys());
                // A delimiter at the end of every line makes a column with no name and no values.
                boolean isLast = at > 0 && at == selectors.size() - 1;
                if (isLast && schema.columns().get(0).isBlank() && counts.distinctKeys() == 1) {
                    continue;
                }
                Argument key = Setting.KEY.to(selectors.get(at));
                visitor.accept(new Column(
                        name,
                        fieldsMayBeAbsent && hasNulls ? List.of(key, Setting.MISSING_AS_NULL.on()) : List.of(key),
                        spec,
                        counts));
            }
        }
        return summary;
    }

    private void noteInvalidText(String column, KeyCounts spelled) {
        LongAdder rows = new LongAdder();
        AtomicReference<@Nullable Key> least = new AtomicReference<>();
        spelled.fold(() -> (key, records, valueBytes) -> {
            Key cell = key.isUtf8() ? null : Cells.unpack(key).get(0);
            if (cell != null) {
                rows.add(records);
                least.updateAndGet(other -> other != null && other.compareTo(cell) < 0 ? other : cell.copy());
            }
        });
        if (rows.sum() > 0) {
            warnings.add(new InputWarning.NotUtf8(
                    input.name() + ", column " + Printable.quoted(column), rows.sum(), String.valueOf(least.get())));
        }
    }

    /** Stops where {@code analyze} on this column would, because another column seems to hold counts. */
    private void requireNoUnusedCounts(int at, long records, long distinctKeys) {
        boolean mayBeGrouped = records == distinctKeys
                && selectors.size() <= MOST_COLUMNS_OF_COUNTS
                && !selectors.get(at).equalsIgnoreCase("id");
        if (at == 0 || mayBeGrouped) {
            try (Input alone = open(List.of(selectors.get(at)))) {
                alone.requireNoUnusedCounts(records, mayBeGrouped ? distinctKeys : 0);
            } catch (UserException e) {
                throw new UserException(
                        Message.of("With %s as the key, %s", Printable.quoted(selectors.get(at)), e.message()), e);
            }
        }
    }

    @Override
    public void close() {
        input.close();
        store.close();
    }
}
