package io.skewscope.spark;

import java.io.Serializable;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What one map task, or all of them, sent into a shuffle: exact totals for each partition, and a sketch of the keys. */
final class ShuffleCounts implements Serializable {
    private static final long serialVersionUID = 1;

    /** A key is heavy from a quarter of a partition's mean load. It takes half of that load to cause skew. */
    private static final int HEAVY_PARTS = 4;

    /** A map sends the driver no key below a hundredth of its mean partition, which is 2% of such a half. */
    private static final int SENT_PARTS = 100;

    private static final int MOST_SENT = 4096;
    private static final int MOST_NAME_BYTES = 400_000;
    private static final int STRING_OVERHEAD = 64;

    /** HyperLogLog with 2^11 registers estimates the number of keys to about 2%. */
    private static final int REGISTER_BITS = 11;

    final KeySketch keys = new KeySketch();
    final long[] records;
    final long[] bytes;
    int map = -1;
    int stage = -1;
    private final byte[] registers = new byte[1 << REGISTER_BITS];
    private final double heavyShare;
    private double allRecords;
    private double allBytes;
    private long nameBytes;

    /** No key with fewer records is named. It doubles whenever the names outgrow their memory. */
    private long leastNamed = 1;

    ShuffleCounts(int partitions) {
        records = new long[partitions];
        bytes = new long[partitions];
        heavyShare = 1.0 / HEAVY_PARTS / partitions;
    }

    /** Counts one record, and returns its key's entry in the sketch. */
    int add(long fingerprint, int hash, int size) {
        int partition = Math.floorMod(hash, records.length);
        records[partition]++;
        bytes[partition] += size;
        allRecords++;
        allBytes += size;
        int register = (int) (fingerprint >>> (Long.SIZE - REGISTER_BITS));
        registers[register] =
                (byte) Math.max(registers[register], 1 + Long.numberOfLeadingZeros(fingerprint << REGISTER_BITS));
        return keys.add(fingerprint, hash, size);
    }

    /** Returns the key's share of the records or of the bytes, whichever is larger. */
    double share(int entry) {
        return Math.max(keys.records(entry) / allRecords, keys.bytes(entry) / allBytes);
    }

    boolean isHeavy(int entry) {
        double ofTheLoad = allRecords * heavyShare;
        double least = ofTheLoad > (double) leastNamed ? ofTheLoad : (double) leastNamed;
        return keys.records(entry) >= least || keys.bytes(entry) * allRecords >= least * allBytes;
    }

    /** A key that is heavy in the whole shuffle is heavy in some map when it last comes there, and is named then. */
    boolean needsName(int entry) {
        return isHeavy(entry) && keys.name(entry) == null;
    }

    void name(int entry, @Nullable String[] columns) {
        keys.name(entry, columns);
        nameBytes += sizeOf(columns);
        if (nameBytes > MOST_NAME_BYTES) {
            for (forgetLightNames(); nameBytes > MOST_NAME_BYTES / 2; forgetLightNames()) {
                leastNamed *= 2;
            }
        }
    }

    private void forgetLightNames() {
        nameBytes = 0;
        for (int entry = 0; entry < keys.size(); entry++) {
            @Nullable String[] name = isHeavy(entry) ? keys.name(entry) : null;
            keys.name(entry, name);
            nameBytes += name == null ? 0 : sizeOf(name);
        }
    }

    private static long sizeOf(@Nullable String[] columns) {
        return Arrays.stream(columns)
                .mapToLong(text -> STRING_OVERHEAD + (text == null ? 0 : 2L * text.length()))
                .sum();
    }

    /** Makes the counts of a finished map small enough to send. */
    ShuffleCounts ofMap(int number, int stageId) {
        map = number;
        stage = stageId;
        keys.shrink((long) (allRecords / (SENT_PARTS * (double) records.length)), MOST_SENT);
        forgetLightNames();
        return this;
    }

    void addAll(ShuffleCounts other) {
        Arrays.setAll(records, partition -> records[partition] + other.records[partition]);
        Arrays.setAll(bytes, partition -> bytes[partition] + other.bytes[partition]);
        for (int at = 0; at < registers.length; at++) {
            registers[at] = (byte) Math.max(registers[at], other.registers[at]);
        }
        allRecords += other.allRecords;
        allBytes += other.allBytes;
        keys.addAll(other.keys);
    }

    long distinctKeys() {
        double inverses = 0;
        int empty = 0;
        for (byte register : registers) {
            inverses += Math.pow(2, -register);
            empty += register == 0 ? 1 : 0;
        }
        double count = registers.length;
        double estimate = 0.7213 / (1 + 1.079 / count) * count * count / inverses;
        // While many registers are empty, their number gives the better estimate.
        return Math.round(estimate < 2.5 * count && empty > 0 ? count * Math.log(count / empty) : estimate);
    }
}
