package io.skewscope.job.cluster;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableUtils;

/** A key's number of records and value bytes, which is the value type of the counting job. */
public final class Sums implements Writable {
    long records;
    long valueBytes;

    public Sums() {}

    Sums(long records, long valueBytes) {
        this.records = records;
        this.valueBytes = valueBytes;
    }

    @Override
    public void write(DataOutput out) throws IOException {
        WritableUtils.writeVLong(out, records);
        WritableUtils.writeVLong(out, valueBytes);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
        records = WritableUtils.readVLong(in);
        valueBytes = WritableUtils.readVLong(in);
    }
}
