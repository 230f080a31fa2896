package io.skewscope.input;

import static java.util.Objects.requireNonNull;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.io.Content;
import io.skewscope.base.io.Progress;
import io.skewscope.base.io.Source;
import io.skewscope.base.io.Sources;
import io.skewscope.base.text.Figures;
import io.skewscope.base.text.Printable;
import io.skewscope.base.text.Secrets;
import io.skewscope.base.text.Shell;
import io.skewscope.input.profile.ProfileTable;
import io.skewscope.input.profile.QueryTable;
import io.skewscope.input.profile.SavedJob;
import io.skewscope.input.profile.SavedQuery;
import io.skewscope.input.request.Columns;
import io.skewscope.input.request.CountColumn;
import io.skewscope.input.request.InputRequest;
import io.skewscope.input.request.Selection;
import io.skewscope.input.request.TextOptions;
import io.skewscope.input.row.InputWarning;
import io.skewscope.input.row.ReadSummary;
import io.skewscope.input.row.RecordSink;
import io.skewscope.input.row.RowMapper;
import io.skewscope.input.row.Table;
import io.skewscope.input.typed.ManagedTables;
import io.skewscope.key.KeyFormat;
import io.skewscope.key.KeySchema;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;

/** The files of one input, ready to be read once. Opening it reads only as far as the first header. */
public final class Input implements AutoCloseable {
    private final InputRequest request;
    private final Map<String, String> properties;
    private final List<Source> sources;
    private final List<Source> repeated;
    private final AtomicLong storedBytesRead = new AtomicLong();
    private final Set<Format> formats = ConcurrentHashMap.newKeySet();
    private final int firstIndex;
    private final Table first;
    private volatile boolean mixesNulls;

    public Input(InputRequest request, Sources resolver) {
        this.request = request;
        properties = resolver.properties();
        Set<Object> seen = new HashSet<>();
        Map<Boolean, List<Source>> isNew = resolver.resolve(request.paths()).stream()
                .collect(Collectors.partitioningBy(source -> seen.add(source.identity())));
        sources = requireNonNull(isNew.get(true));
        repeated = requireNonNull(isNew.get(false));
        ManagedTables.refuse(sources);
        int index = 0;
        Table table = open(0);
        while (table == null && index + 1 < sources.size()) {
            table = open(++index);
        }
        if (table == null) {
            throw new UserException(name() + ": there are no rows. Check that this is the job's input.");
        }
        firstIndex = index;
        first = table;
    }

    /** Returns the input's name for reports. */
    public String name() {
        List<String> paths = request.paths();
        String firstName = paths.get(0).equals("-")
                ? "stdin"
                : Sources.isUri(paths.get(0)) ? Secrets.hidden(paths.get(0)) : paths.get(0);
        return paths.size() == 1 ? firstName : firstName + " and " + (paths.size() - 1) + " more";
    }

    public KeySchema schema() {
        return first.schema();
    }

    public List<String> columns() {
        return first.columns();
    }

    /** Returns whether the input has individual records, and not only counts of them. */
    public boolean hasRecords() {
        return request.selection().count() == null && !(first instanceof ProfileTable);
    }

    /**
     * Returns the saved job, if the input is the profile of a job whose map tasks were run. Each row's only cell is
     * then a packed {@code PlacedKey}.
     */
    public Optional<SavedJob> savedJob() {
        return jobOf(first);
    }

    /** Returns the saved query, if the input is a query's profile. Such a profile has no rows to read. */
    public Optional<SavedQuery> savedQuery() {
        if (first instanceof QueryTable && sources.size() > 1) {
            throw notAlone();
        }
        return first instanceof QueryTable table ? Optional.of(table.query()) : Optional.empty();
    }

    private UserException notAlone() {
        return new UserException(
                name()
                        + ": a job's profile holds that job's own partitions, and can't be added to other input. Pass it alone.");
    }

    private static Optional<SavedJob> jobOf(Table table) {
        return table instanceof ProfileTable profile ? profile.job() : Optional.empty();
    }

    /** Returns whether the records come with typed values, as a SequenceFile's do. */
    public boolean hasOwnValues() {
        return !schema().keyTypes().isEmpty() && hasRecords();
    }

    /** Returns whether some of the files read so far have real nulls while others write null as text. */
    public boolean mixesNulls() {
        return mixesNulls;
    }

    public List<Source> sources() {
        return sources;
    }

    /** Returns the total size of the stored files. A stream counts as 0. */
    public long storedBytes() {
        return sources.stream().mapToLong(Source::size).sum();
    }

    /** The settings for one read. The selection replaces the request's, so that it can supply the values' size. */
    public record Reading(Selection selection, KeyFormat format, int threads) {}

    /** Reads every row, with one sink for each thread. */
    public ReadSummary read(Reading reading, Supplier<? extends RecordSink> newSink, Progress progress) {
        long size = storedBytes();
        Supplier<String> status = () -> "Reading " + Figures.size((double) storedBytesRead.get())
                + (size == 0
                        ? ""
                        : " of " + Figures.size((double) size) + ", "
                                + Figures.percent(Math.min(1, storedBytesRead.get() / (double) size)));
        InputRequest sized = request.withSelection(reading.selection);
        ParallelRead read = new ParallelRead(sources.stream().map(Source::name).toList(), 0, this::table);
        ReadSummary summary = read.run(
                reading.threads,
                () -> new RowMapper(sized, reading.format, newSink.get()),
                () -> progress.update(status));
        return reviewed(summary);
    }

    /**
     * Makes the checks that need the whole input to have been read, and adds the warnings about the input as a whole.
     */
    public ReadSummary reviewed(ReadSummary summary) {
        summary.requireRecords(name());
        if (request.text().has(TextOptions.Flag.MISSING_AS_NULL) && formats.equals(Set.of(Format.JSON_LINES))) {
            for (String field : request.selection().columns()) {
                if (!summary.fieldsFound().contains(field.strip())) {
                    throw new UserException(
                            "%s: no line has the field %s. Check its name.", name(), Printable.quoted(field));
                }
            }
        }
        List<InputWarning> warnings = new ArrayList<>(summary.warnings());
        if (!repeated.isEmpty()) {
            warnings.add(new InputWarning.NamedTwice(repeated.get(0).name()));
        }
        formats.stream().findFirst().orElseThrow().unused(request.text()).stream()
                .filter(setting -> formats.stream()
                        .allMatch(format -> format.unused(request.text()).contains(setting)))
                .forEach(setting -> warnings.add(new InputWarning.NoEffect(setting, name())));
        return new ReadSummary(summary.totals(), summary.titleRows(), summary.lines(), summary.fieldsFound(), warnings);
    }

    /** Returns a column that seems to hold counts, unless the user has specified how to count rows. */
    public Optional<CountColumn> unusedCountColumn() {
        Selection selection = request.selection();
        return !hasRecords() || selection.keyPattern() != null || request.text().has(TextOptions.Flag.NO_COUNTS)
                ? Optional.empty()
                : first.countColumn();
    }

    /** Fails if an unselected column probably holds counts. Call this after the keys are counted. */
    public void requireNoUnusedCounts(long records, long distinctKeys) {
        CountColumn column = unusedCountColumn()
                .filter(found -> found.isLikely(records, distinctKeys))
                .orElse(null);
        if (column != null) {
            throw new UserException(
                    "%s: %sthe column %s looks like counts. Pass %s %s if each row stands for that many records, or %4$s none if a row is one record.",
                    name(),
                    records == distinctKeys ? "each key is in one row, and " : "",
                    Printable.quoted(column.name()),
                    Setting.COUNT,
                    Shell.word(column.name()));
        }
    }

    /**
     * Opens each file to check that all can be counted together. This is for callers that read the files separately.
     */
    public void requireAgreement() {
        IntStream.range(firstIndex + 1, sources.size()).forEach(index -> close(table(index)));
    }

    private @Nullable Table table(int index) {
        if (index <= firstIndex) {
            return index == firstIndex ? first : null;
        }
        Table table = open(index);
        if (table != null) {

            if (table.schema().realNulls() != schema().realNulls()) {
                mixesNulls = true;
            }
            try {
                if (jobOf(table).isPresent() || savedJob().isPresent() || table instanceof QueryTable) {
                    throw notAlone();
                }
                if ((table instanceof ProfileTable) != (first instanceof ProfileTable)) {
                    throw new UserException(
                            "%s is a profile, and %s is data. If it is a profile of that data, the records would count twice. Pass one or the other, or make a profile of that data too.",
                            sources.get(first instanceof ProfileTable ? firstIndex : index)
                                    .name(),
                            sources.get(first instanceof ProfileTable ? index : firstIndex)
                                    .name());
                }
                requireSamePositions(table.columns(), sources.get(index).name());
                schema().requireAgreement(
                                sources.get(firstIndex).name(),
                                table.schema(),
                                sources.get(index).name());
            } catch (UserException e) {
                close(table);
                throw e;
            }
        }
        return table;
    }

    /**
     * Fails if a column position selects different columns in two files. Files may still name one column differently.
     */
    private void requireSamePositions(List<String> others, String fileName) {
        List<String> own = first.columns();
        for (String wanted : request.selection().columns()) {
            int at = Columns.position(wanted, Math.min(own.size(), others.size()));
            if (at >= 0
                    && !Columns.isSameName(own.get(at), others.get(at))
                    && (others.stream().anyMatch(name -> Columns.isSameName(name, own.get(at)))
                            || own.stream().anyMatch(name -> Columns.isSameName(name, others.get(at))))) {
                throw new UserException(
                        "%s: column %s is %s here, but %s in %s. Give the column's name instead of its position.",
                        fileName,
                        at + 1,
                        Printable.quoted(others.get(at)),
                        Printable.quoted(own.get(at)),
                        sources.get(firstIndex).name());
            }
        }
    }

    private @Nullable Table open(int index) {
        Source source = sources.get(index);
        Content content = null;
        try {
            content = Content.whole(
                    source,
                    BoundedInputStream.builder()
                            .setInputStream(source.open())
                            .setAfterRead(bytes -> storedBytesRead.addAndGet(Math.max(0, bytes)))
                            .get());
            Format format = Format.of(content, request);
            formats.add(format);
            Table table = format.open(content, request, properties);
            content = null;
            return table;
        } catch (IOException e) {
            throw UserException.unreadable(source.name(), e);
        } finally {
            close(content);
        }
    }

    static void close(@Nullable Closeable reader) {
        IOUtils.closeQuietly(reader);
    }

    @Override
    public void close() {
        close(first);
    }
}
