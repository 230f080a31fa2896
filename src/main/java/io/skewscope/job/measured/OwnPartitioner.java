package io.skewscope.job.measured;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.engine.partition.PartitionFailure;
import io.skewscope.engine.partition.Partitioner;
import io.skewscope.engine.partition.PartitionerFactory;
import io.skewscope.engine.partition.UserCode;
import io.skewscope.job.CountedStage;
import io.skewscope.key.Key;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Makes a job's own partitioner callable in Skewscope's JVM for any number of reducers, and checks it against the
 * partitions that it chose in the map tasks.
 */
final class OwnPartitioner {
    private static final int KEYS_COMPARED = 20_000;

    private OwnPartitioner() {}

    /** Returns the factory to use. If one call for each key would give wrong loads, the factory throws when used. */
    static PartitionerFactory of(PartitionerFactory partitioners, CountedStage.@Nullable Placements placements) {
        Message instead = Message.of(
                "`skewscope analyze` with %s and %s runs the maps at any count.", Setting.JAR, Setting.REDUCERS);
        Optional<UserCode> user = Optional.empty();
        try {
            if (partitioners.ordersKeys() && placements != null) {
                return new RangesAsRun(partitioners, placements.reducers(), firstKeys(placements));
            }
            user = partitioners.userCode();
            boolean isHadoops = user.filter(UserCode::mayReadValues).isEmpty();
            if (isHadoops) {
                partitioners.forCount(2);
            }
            if (user.isPresent()
                    && placements != null
                    && placements.reducers() > 1
                    && !reproduces(partitioners, placements)) {
                return new Unavailable(
                        partitioners.title(),
                        user,
                        Message.of(
                                "Called once for each key, it does not give the partitions that it gave in the map tasks. %s",
                                isHadoops
                                        ? Message.of(
                                                "Give the key class a hashCode() that is the same in every JVM, or equal keys reach different reducers.")
                                        : instead));
            }
            return partitioners;
        } catch (UserException e) {
            return new Unavailable(partitioners.title(), user, e.message());
        } catch (PartitionFailure e) {
            return new Unavailable(
                    partitioners.title(),
                    Optional.empty(),
                    Message.of("It ran in the map tasks, but outside them %s %s", e.finding(), instead));
        }
    }

    private static boolean reproduces(PartitionerFactory partitioners, CountedStage.Placements placements) {
        Partitioner partitioner = partitioners.forCount(placements.reducers());
        long oneIn = 1 + placements.placed().entries() / KEYS_COMPARED;
        AtomicBoolean same = new AtomicBoolean(true);
        placements.placed().forEach((key, partition, records, valueBytes) -> {

            // A key with many records could be split across partitions, so such keys are always compared.
            if ((records > oneIn || key.fingerprint() % oneIn == 0) && partitioner.partition(key) != partition) {
                same.set(false);
            }
        });
        return same.get();
    }

    private static NavigableMap<Key, Integer> firstKeys(CountedStage.Placements placements) {
        Map<Integer, Key> firsts = new HashMap<>();
        placements.placed().forEach((key, partition, records, valueBytes) -> {
            Key first = firsts.get(partition);
            if (first == null || key.compareTo(first) < 0) {
                firsts.put(partition, key.copy());
            }
        });
        NavigableMap<Key, Integer> partitions = new TreeMap<>();
        firsts.forEach((partition, key) -> partitions.put(key, partition));
        return partitions;
    }

    /** A partitioner that can't be simulated. It keeps the user's class, if that loaded, for {@code check}. */
    private record Unavailable(String title, Optional<UserCode> userCode, Message why) implements PartitionerFactory {
        @Override
        public Partitioner build(int reducers) {
            throw new UserException("This needs the job's own %s to be called here. %s", title, why);
        }
    }

    /**
     * A total order partitioner that uses the job's own split points for the job's number of reducers, and sampled
     * split points for any other number.
     */
    private record RangesAsRun(PartitionerFactory sampled, int count, NavigableMap<Key, Integer> firstKeys)
            implements PartitionerFactory {
        @Override
        public String title() {
            return sampled.title().replace(" (sampled)", "");
        }

        @Override
        public boolean ordersKeys() {
            return true;
        }

        @Override
        public Partitioner build(int reducers) {
            return reducers != count
                    ? sampled.build(reducers)
                    : key -> requireNonNullElse(firstKeys.floorEntry(key), firstKeys.firstEntry())
                            .getValue();
        }
    }
}
