package io.skewscope.advice;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewscope.advice.remedy.RemedyKind;
import io.skewscope.base.text.Labels;
import io.skewscope.engine.remedy.JoinKind;
import io.skewscope.engine.remedy.Operation;
import io.skewscope.engine.remedy.PartialAggregation;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class LegalRemediesTest {
    private static final String ANY_PARTITIONER = "reducer-count rehash isolate total-order";

    private static Operation join(String sparksName) {
        return Operation.Join.of(JoinKind.named(sparksName).orElseThrow());
    }

    static Stream<Arguments> operations() {
        return Stream.of(
                Arguments.of(Operation.aggregate(), ANY_PARTITIONER + " spread-nulls salt combiner"),
                Arguments.of(
                        new Operation.Aggregate(Operation.Merging.IMPOSSIBLE, PartialAggregation.COLLECTS),
                        ANY_PARTITIONER),
                Arguments.of(new Operation.DistinctCount(), ANY_PARTITIONER + " spread-nulls salt"),
                Arguments.of(join("LeftSemi"), ANY_PARTITIONER + " spread-nulls salt drop-nulls map-join"),
                Arguments.of(join("RightOuter"), ANY_PARTITIONER + " spread-nulls salt map-join"),
                Arguments.of(join("FullOuter"), ANY_PARTITIONER),
                Arguments.of(join("ExistenceJoin(exists#7)"), ANY_PARTITIONER),
                Arguments.of(new Operation.Window(), ANY_PARTITIONER),
                Arguments.of(new Operation.Sort(), "reducer-count total-order"),
                Arguments.of(new Operation.Unknown(), ANY_PARTITIONER));
    }

    @ParameterizedTest
    @MethodSource("operations")
    void onlyWhatKeepsTheResultIsLegal(Operation operation, String legal) {
        assertThat(Arrays.stream(RemedyKind.values())
                        .filter(kind -> kind != RemedyKind.ADAPTIVE && kind.isLegalFor(operation))
                        .map(Labels::of))
                .containsExactly(legal.split(" "));
    }

    @Test
    void aJoinTypeThatIsNotKnownIsNotGuessed() {
        assertThat(JoinKind.named("AsOf")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"INNER,12,0", "LEFT_OUTER,12,3", "FULL_OUTER,12,3", "SEMI,3,0", "ANTI,0,3", "EXISTENCE,3,3"})
    void threeRowsJoinedToFourAndToNone(JoinKind kind, int matched, int unmatched) {
        assertThat(kind.outputRows(3, 4)).isEqualTo(matched);
        assertThat(kind.outputRows(3, 0)).isEqualTo(unmatched);
    }
}
