package io.skewscope.job.jar.sample;

import io.skewscope.key.Key;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Real groups from the maps' logs: the heaviest one, and the whole groups of a few ranges of keys. A range of the
 * job's own sort order holds whole groups under any grouping comparator, and so both sides of a join.
 */
public final class GroupSample {
    private static final int KEYS_DRAWN = 4096;
    private static final int RANGES = 4;
    private static final int TYPICAL_RECORDS = 100_000;
    private static final int HOT_RECORDS = 250_000;
    private static final long MOST_BYTES = 24 << 20;

    /** A group that is drawn fewer times than this does not stand out from chance. */
    private static final int DRAWS_OF_A_HOT_GROUP = 5;

    /** A drawn record with a longer value is not kept whole, which bounds the memory of the draw. */
    private static final int LONGEST_DRAWN_VALUE = 4096;

    private final Comparator<Key> order;
    private final BiPredicate<Key, Key> together;
    private final Random random = new Random(1);

    /** The hot group's first record of each kind, which every subset keeps. */
    private final List<Shuffled> kinds = new ArrayList<>();

    /** The hot group's other records, in random order. */
    private final List<Shuffled> hot = new ArrayList<>();

    /** The groups of each range, in order. */
    private final List<List<List<Shuffled>>> ranges = new ArrayList<>();

    /** A uniform sample of all records. */
    private final List<Shuffled> scattered = new ArrayList<>();

    /** The records of the whole hot group, as far as the logs and the counts tell. */
    private double hotGroupRecords;

    private long logged;
    private long loggedBytes;

    /** {@code together} says whether two serialized keys belong to one group. */
    public GroupSample(RecordLogs logs, Comparator<Key> order, BiPredicate<Key, Key> together) throws IOException {
        this.order = order;
        this.together = together;
        List<Shuffled> drawn = draw(logs);
        drawn.stream()
                .filter(record -> record.value().length() <= LONGEST_DRAWN_VALUE)
                .forEach(scattered::add);
        if (!drawn.isEmpty()) {
            List<Shuffled> largest = Collections.max(regrouped(drawn), Comparator.comparingInt(List::size));
            Key hotKey = largest.size() < DRAWS_OF_A_HOT_GROUP && drawn.size() < logged
                    ? logs.heaviestKey()
                    : largest.get(0).key();
            double share = Math.min(1, most(HOT_RECORDS) / ((double) logged * largest.size() / drawn.size()));
            gather(logs, hotKey, share, bounds(drawn, hotKey));
            hotGroupRecords = Math.max((double) logs.heaviestRecords(), hotRecords() / share);
        }
    }

    private double most(int records) {
        return Math.min(records, MOST_BYTES * (double) logged / (double) Math.max(1, loggedBytes));
    }

    /** Returns a uniform sample of the logged records. A long value is cut just past the limit. */
    private List<Shuffled> draw(RecordLogs logs) throws IOException {
        List<Shuffled> drawn = new ArrayList<>();
        for (int map : logs.maps()) {
            logs.of(map).forEach((key, value, thinned) -> {
                loggedBytes += key.length() + value.length();
                long place = logged++ < KEYS_DRAWN ? logged - 1 : (long) (random.nextDouble() * (double) logged);
                if (place == drawn.size() && place < KEYS_DRAWN) {
                    drawn.add(drawn(key, value));
                } else if (place < KEYS_DRAWN) {
                    drawn.set((int) place, drawn(key, value));
                }
            });
        }
        return drawn;
    }

    private static Shuffled drawn(Key key, Key value) {
        return new Shuffled(key, value.slice(0, Math.min(value.length(), LONGEST_DRAWN_VALUE + 1))).copy();
    }

    /** Returns the first and last key of each range, spread evenly over the records outside the hot group. */
    private List<Key> bounds(List<Shuffled> drawn, Key hotKey) {
        List<Key> others = drawn.stream()
                .map(Shuffled::key)
                .filter(key -> !together.test(hotKey, key))
                .sorted(order)
                .toList();
        int width = (int) Math.min(
                others.size() / (double) RANGES, most(TYPICAL_RECORDS) / RANGES * drawn.size() / (double) logged);
        List<Key> bounds = new ArrayList<>();
        for (int range = 0; range < RANGES && !others.isEmpty(); range++) {
            int first = range * others.size() / RANGES;
            bounds.add(others.get(first));
            bounds.add(others.get(first + Math.max(0, width - 1)));
        }
        return bounds;
    }

    private void gather(RecordLogs logs, Key hotKey, double hotShare, List<Key> bounds) throws IOException {
        List<List<Shuffled>> inRange = Stream.<List<Shuffled>>generate(ArrayList::new)
                .limit(bounds.size() / 2)
                .toList();
        double mostInARange = most(TYPICAL_RECORDS);
        for (int map : logs.maps()) {
            // The sides of a join come from different maps, or else have a tag where their values start.
            BitSet tagsSeen = new BitSet();
            logs.of(map).forEach((key, value, thinned) -> {
                if (together.test(hotKey, key)) {
                    int tag = value.length() == 0 ? 0 : value.at(Math.min(1, value.length() - 1)) & 0xff;
                    if (!tagsSeen.get(tag) || random.nextDouble() < hotShare) {
                        (tagsSeen.get(tag) ? hot : kinds).add(new Shuffled(key, value, map).copy());
                        tagsSeen.set(tag);
                    }
                } else if (!thinned) {
                    int range = rangeOf(key, bounds);
                    if (range >= 0 && inRange.get(range).size() < mostInARange) {
                        inRange.get(range).add(new Shuffled(key, value, map).copy());
                    }
                }
            });
        }
        // Under a secondary sort, the record that sorts first is often a join's only one of its side.
        if (!hot.isEmpty()) {
            kinds.add(hot.remove(hot.indexOf(Collections.min(hot, Comparator.comparing(Shuffled::key, order)))));
        }
        Collections.shuffle(hot, random);
        inRange.stream()
                .filter(records -> !records.isEmpty())
                .map(this::regrouped)
                .forEach(ranges::add);
    }

    /** Returns the first range that holds the key's group, or -1. */
    private int rangeOf(Key key, List<Key> bounds) {
        for (int range = 0; 2 * range < bounds.size(); range++) {
            Key first = bounds.get(2 * range);
            Key last = bounds.get(2 * range + 1);
            if (order.compare(key, last) <= 0) {
                return order.compare(key, first) >= 0 || together.test(first, key) ? range : -1;
            }
            if (together.test(last, key)) {
                return range;
            }
        }
        return -1;
    }

    private List<Shuffled> sorted(Stream<Shuffled> records) {
        return records.sorted(Comparator.comparing(Shuffled::key, order)).toList();
    }

    boolean areTogether(Shuffled one, Shuffled other) {
        return together.test(one.key(), other.key());
    }

    /** Sorts and groups records as the job does. */
    List<List<Shuffled>> regrouped(List<Shuffled> records) {
        List<Shuffled> sorted = sorted(records.stream());
        List<List<Shuffled>> groups = new ArrayList<>();
        for (int first = 0, end = 1; first < sorted.size(); end++) {
            if (end == sorted.size() || !areTogether(sorted.get(end - 1), sorted.get(end))) {
                groups.add(sorted.subList(first, end));
                first = end;
            }
        }
        return groups;
    }

    /** Returns how many of the hot group's records there are to draw on. */
    public int hotRecords() {
        return kinds.size() + hot.size();
    }

    public double hotGroupRecords() {
        return hotGroupRecords;
    }

    /** Returns about so many of the hot group's records, in the job's order. Past those that were kept, some repeat. */
    public List<Shuffled> hot(int records) {
        return sorted(Stream.concat(
                kinds.stream(),
                IntStream.range(0, hot.isEmpty() ? 0 : records - kinds.size())
                        .mapToObj(at -> hot.get(at % hot.size()))));
    }

    public int typicalRecords() {
        return ranges.stream().flatMap(List::stream).mapToInt(List::size).sum();
    }

    /** Returns other groups with about so many records in all, in the job's order. Each range gives at least one. */
    public List<List<Shuffled>> typical(int records) {
        List<List<Shuffled>> groups = new ArrayList<>();
        boolean wantsAll = records >= typicalRecords();
        for (List<List<Shuffled>> range : ranges) {
            long taken = 0;
            for (int at = 0; at < range.size() && (wantsAll || at == 0 || taken * ranges.size() < records); at++) {
                groups.add(range.get(at));
                taken += range.get(at).size();
            }
        }
        return groups;
    }

    /** Returns a part of the hot group among whole other groups, in the job's order. No group is larger than asked. */
    List<List<Shuffled>> mixed(int hotRecords, int otherRecords) {
        return regrouped(Stream.concat(
                        Stream.of(hot(Math.min(hotRecords, hotRecords()))),
                        typical(otherRecords).stream()
                                .map(group -> group.subList(0, Math.min(otherRecords, group.size()))))
                .flatMap(List::stream)
                .toList());
    }

    /** Returns one record from each of as many groups as were drawn, in the job's order. */
    List<List<Shuffled>> scattered() {
        return regrouped(scattered).stream().map(group -> group.subList(0, 1)).toList();
    }
}
