package io.skewscope.job.data;

import io.skewscope.engine.partition.PartitionFailure;
import io.skewscope.engine.partition.UserCode;
import io.skewscope.input.row.KeyedRecord;
import io.skewscope.input.row.RecordSink;
import io.skewscope.key.Key;
import io.skewscope.key.KeyFormat;
import io.skewscope.key.count.PlacedCounts;
import io.skewscope.key.count.PlacedKey;
import io.skewscope.key.count.Tally;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Calls a user's partitioner for every record that one thread reads, and counts each key together with its partition. A
 * key that is split has several entries in the {@link PlacedCounts}, and memory still grows with the number of keys
 * rather than of records.
 */
public final class RecordPlacer implements RecordSink {

    private static final int VALUES_KEPT = 4;

    private final UserCode.Instance caller;
    private final KeyFormat format;
    private final PlacedCounts.Visitor counts;
    private final Passing passing;
    private final List<Key> someValues = new ArrayList<>();

    /**
     * The settings for passing records to the partitioner.
     *
     * @param onFailure receives each failure of the partitioner, and either throws to stop or returns to continue
     */
    public record Passing(int reducers, boolean passesValues, Consumer<PartitionFailure> onFailure) {}

    public RecordPlacer(UserCode user, Tally tally, Passing passing) {
        counts = PlacedCounts.adder(tally);
        this.passing = passing;
        caller = user.newInstanceInOtherTask(passing.reducers);
        format = user.format();
    }

    @Override
    public boolean readsValues() {
        return passing.passesValues;
    }

    @Override
    public void accept(KeyedRecord record) {
        Key raw = record.spelledKey();
        Key value = passing.passesValues ? record.value() : null;
        int partition = PlacedKey.FAILED;
        try {
            Key key = format.fromRawBytes(raw);
            partition = value == null ? caller.partitionByKey(key) : caller.partition(key, value);
        } catch (PartitionFailure e) {
            passing.onFailure.accept(e);
        }
        if (value != null && someValues.size() < VALUES_KEPT && !someValues.contains(value)) {
            someValues.add(value.copy());
        }
        counts.visit(raw, partition, record.records(), record.valueBytes());
    }

    /** Returns a few real values, with which the partitioner can be tried on other keys. */
    public List<Key> someValues() {
        return someValues;
    }
}
