package io.skewscope.job.jar.sample;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.skewscope.model.load.GroupCost;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import org.junit.jupiter.api.Test;

class CostFitTest {
    private static Trial group(int records, double seconds) {
        return new Trial(List.of(records), seconds, seconds);
    }

    @Test
    void aLinearCostHasAPartForEachGroupAndOneForEachRecord() {
        Trial others = new Trial(Collections.nCopies(1000, 10), 0.06, 0.06);
        GroupCost cost = CostFit.linear(group(25_000, 0.025), group(100_000, 0.1), others, 0);
        assertThat(cost.seconds(10)).isCloseTo(60e-6, withinPercentage(1));
        assertThat(cost.seconds(5_000_000)).isCloseTo(5, withinPercentage(1));
        assertThat(cost.isSteep()).isFalse();
    }

    @Test
    void aQuadraticCostIsFoundUnderItsLinearPart() {
        DoubleUnaryOperator real = records -> 1e-5 * records + 4e-9 * records * records;
        GroupCost cost =
                CostFit.steep(group(2500, real.applyAsDouble(2500)), group(10_000, real.applyAsDouble(10_000)), null);
        assertThat(cost.seconds(100_000)).isCloseTo(real.applyAsDouble(100_000), withinPercentage(1));
    }

    @Test
    void aWronglyMeasuredStartNeverMakesALinearCostSteep() {
        SplittableRandom random = new SplittableRandom(26);
        for (int round = 0; round < 1000; round++) {
            double start = random.nextDouble(0.2);
            double work = random.nextDouble(0.02, 1);
            double supposedStart = start * random.nextDouble(0, 3);
            Trial small = group(1000, start + work / 4);
            Trial large = group(4000, start + 1.5 * work).less(group(0, Math.max(start, supposedStart)));
            assertThat(CostFit.isSurelySteep(small, large)).isFalse();
            assertThat(CostFit.linear(small.less(group(0, supposedStart)), large, group(10, 1e-6), 100)
                            .isSteep())
                    .isFalse();
        }
    }
}
