package io.skewscope.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skewscope.model.plan.StageRanking;
import io.skewscope.model.plan.StageSummary;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StageRankingTest {
    private static StageSummary stage(int id, String name, StageSummary.Loss loss) {
        return new StageSummary(id, name, 4, null, loss);
    }

    private static final StageRanking RUN = new StageRanking(List.of(
            stage(1, "Reducer 2", new StageSummary.Lost(null, false)),
            stage(2, "Reducer 3", new StageSummary.Lost(0.0, false)),
            stage(3, "Reducer 4", new StageSummary.Lost(9.0, false)),
            stage(4, "Union 5", new StageSummary.Lost(1.0, true))));

    @Test
    void aFailedStageComesFirstAndAnUnknownLossLast() {
        assertThat(RUN.worstFirst()).extracting(StageSummary::id).containsExactly(4, 3, 2, 1);
    }

    @ParameterizedTest
    @CsvSource({",4", "2,2", "reducer 2,1", "Reducer,3"})
    void aStageIsChosenByItsIdOrAPartOfItsName(String wanted, int id) {
        assertThat(RUN.choose(wanted, "run").id()).isEqualTo(id);
    }

    @Test
    void anUnknownStageIsAnErrorThatListsTheOthers() {
        assertThatThrownBy(() -> RUN.choose("5", "run")).hasMessageContaining("4 (Union 5)");
    }

    @Test
    void aStageThatCollectsListsIsRankedByItsBytes() {
        StageRanking query = new StageRanking(List.of(
                stage(1, "join", new StageSummary.Excess(1000, 1e9, false)),
                stage(2, "collect", new StageSummary.Excess(3, 32_000, true))));
        assertThat(query.choose(null, "query").id()).isEqualTo(2);
        assertThat(query.worstFirst()
                        .get(1)
                        .priced((records, bytes) -> records / 500)
                        .lostSeconds())
                .isEqualTo(2);
    }
}
