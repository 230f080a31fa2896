package io.skewscope.input.row;

import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.base.error.Warning;
import io.skewscope.base.text.Figures;
import io.skewscope.base.text.Printable;
import io.skewscope.input.request.Guess;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collects the problems in the rows that one thread read, with the count and the first location of each kind. */
public final class RowFindings {
    public enum Kind {
        BAD_ROW,

        REPEATED_HEADER,

        FURTHER_MATCH,
        NOT_UTF8
    }

    /** Builds the warning about a row, once its location and the number of similar rows are known. */
    public interface Finding {
        Warning at(String place, long rows);
    }

    /**
     * A row's location. The line counts from the start of the batch, since a batch's first line number is known only
     * after the earlier batches are read.
     */
    public record Place(int table, int batch, long line) {
        static final Comparator<Place> ORDER = Comparator.comparingInt(Place::table)
                .thenComparingInt(Place::batch)
                .thenComparingLong(Place::line);
    }

    /** The error that ended the read. */
    public record Fatal(Place place, Message message) {}

    /** The first of several rows of one kind, with what was noted about it and a count for them all. */
    private record First<T>(Place place, T noted, long count) {
        First<T> plus(First<T> other) {
            First<T> first = Place.ORDER.compare(place, other.place) <= 0 ? this : other;
            return new First<>(first.place, first.noted, count + other.count);
        }
    }

    private final Map<String, First<Function<String, Guess>>> guesses = new TreeMap<>();
    private final Map<Kind, First<Finding>> firsts = new EnumMap<>(Kind.class);
    private @Nullable Fatal fatal;
    private int table;
    private int batch;

    public void enter(int tableIndex, int batchIndex) {
        table = tableIndex;
        batch = batchIndex;
    }

    public void add(Kind kind, long line, Finding finding) {
        firsts.merge(kind, new First<>(place(line), finding, 1), First::plus);
    }

    /** Notes a guess about some records. Those on one topic add up to one, which is built from the place of the first. */
    public void guessed(String topic, long line, long records, Function<String, Guess> guess) {
        guesses.merge(topic, new First<>(place(line), guess, records), First::plus);
    }

    public Stream<Guess> guesses(Function<Place, String> placeName) {
        return guesses.values().stream()
                .map(first -> first.noted.apply(placeName.apply(first.place)).about(first.count));
    }

    Place place(long line) {
        return new Place(table, batch, line);
    }

    void stopAt(long line, Message message) {
        keepEarlier(new Fatal(place(line), message));
    }

    private void keepEarlier(Fatal other) {
        if (fatal == null || Place.ORDER.compare(other.place, fatal.place) < 0) {
            fatal = other;
        }
    }

    public void addAll(RowFindings other) {
        other.firsts.forEach((kind, first) -> firsts.merge(kind, first, First::plus));
        other.guesses.forEach((topic, first) -> guesses.merge(topic, first, First::plus));
        other.fatal().ifPresent(this::keepEarlier);
    }

    long count(Kind kind) {
        return firsts.containsKey(kind) ? firsts.get(kind).count : 0;
    }

    /** Returns one warning for each kind that was found, with the location of its first row. */
    public List<Warning> warnings(long skippedRows, Function<Place, String> placeName) {
        List<Warning> warnings = new ArrayList<>();
        firsts.forEach((kind, first) -> warnings.add(
                first.noted.at(placeName.apply(first.place), kind == Kind.BAD_ROW ? skippedRows : first.count)));
        return warnings;
    }

    public Optional<Fatal> fatal() {
        return Optional.ofNullable(fatal);
    }

    public static Warning notUtf8(String place, long rows, String key) {
        return Warning.of(
                "%s: the key %s is not valid UTF-8 (%s in all). Such keys are hashed as raw bytes. If the job decodes them, name the encoding with %s, such as GBK or windows-1252.",
                place, Printable.quoted(key), Figures.count((double) rows, "row"), Setting.ENCODING);
    }
}
