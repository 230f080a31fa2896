package io.skewscope.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewscope.InFolder;
import io.skewscope.key.Key;
import io.skewscope.key.count.BlockStore;
import io.skewscope.key.count.JoinedCounts;
import io.skewscope.key.count.KeyCounter;
import io.skewscope.key.count.PlacedCounts;
import io.skewscope.key.count.Tally;
import io.skewscope.model.load.JoinLoad;
import io.skewscope.model.load.KeyCost;
import io.skewscope.model.load.KeySummary;
import io.skewscope.model.load.LoadUnit;
import io.skewscope.model.load.Placement;
import io.skewscope.model.load.Workload;
import io.skewscope.model.time.CostModel;
import io.skewscope.model.time.Rate;
import io.skewscope.model.time.TimeBasis;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A partition's load is the sum of what its keys cost, whatever the cost's shape. */
class LoadsTest extends InFolder {
    private static final KeyCost ALL_PAIRS = new KeyCost() {
        @Override
        public LoadUnit unit() {
            return LoadUnit.RECORDS;
        }

        @Override
        public double of(double records, double bytes, JoinLoad joined) {
            return records * records;
        }
    };

    private static final Placement BY_LENGTH = Placement.by(key -> key.length() - 1);

    private BlockStore store;

    @BeforeEach
    void open() {
        store = new BlockStore(folder);
    }

    @AfterEach
    void close() {
        store.close();
    }

    private Workload workload(Map<String, Integer> records) {
        KeyCounter counter = new KeyCounter(store);
        Tally tally = counter.newTally();
        records.forEach((key, count) -> tally.add(Key.of(key), count, 0));
        return Workload.recordsOf(counter.finish());
    }

    private static CostModel at(KeyCost cost) {
        return new CostModel(new Rate(cost, 1), 0, 2, TimeBasis.ASSUMED);
    }

    @Test
    void equalRecordsAreUnequalLoadsUnderAQuadraticCost() {
        Workload workload = workload(Map.of("a", 6, "bb", 2, "cc", 2, "dd", 2));
        assertThat(Simulation.of(workload, BY_LENGTH, 2, at(LoadUnit.RECORDS), 1)
                        .partitionLoads())
                .containsExactly(6, 6);
        Simulation quadratic = Simulation.of(workload, BY_LENGTH, 2, at(ALL_PAIRS), 1);
        assertThat(quadratic.partitionLoads()).containsExactly(36, 12);
        assertThat(quadratic.timing().makespanSeconds()).isEqualTo(36);
    }

    @Test
    void eachPieceOfASplitKeyIsPricedByItself() {
        KeyCounter counter = new KeyCounter(store);
        PlacedCounts.Visitor adder = PlacedCounts.adder(counter.newTally());
        adder.visit(Key.of("a"), 0, 2, 0);
        adder.visit(Key.of("a"), 1, 3, 0);
        adder.visit(Key.of("a"), 1, 1, 0);
        PlacedCounts placed = new PlacedCounts(counter.finish());
        Workload whole = Workload.recordsOf(placed.wholeKeys());
        assertThat(whole.distinctKeys()).isOne();
        assertThat(Simulation.ofPlaced(whole, placed, 2, at(ALL_PAIRS), 1).partitionLoads())
                .containsExactly(4, 16);
    }

    @Test
    void aJoinsKeyCostsTheLargerOfWhatItReadsAndGives() {
        JoinedCounts joined = JoinedCounts.collect(new KeyCounter(store), out -> {
            out.visit(Key.of("a"), 5, 0, new JoinedCounts.OtherSide(4, 0, 20));
            out.visit(Key.of("bb"), 5, 0, new JoinedCounts.OtherSide(1, 0, 5));
        });
        Workload workload =
                new Workload(joined, Key::length, workload(Map.of()).shuffle(), null, Workload.Buckets.NONE);
        assertThat(Simulation.of(workload, BY_LENGTH, 2, at(LoadUnit.RECORDS), 1)
                        .partitionLoads())
                .containsExactly(20, 6);
        assertThat(KeySummary.totals(workload.where(Key.of("bb")::equals)).records())
                .isEqualTo(6);
    }
}
