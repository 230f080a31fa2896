package io.skewscope.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skewscope.model.load.LoadUnit;
import io.skewscope.model.plan.ReportedStage;
import io.skewscope.model.plan.StageLabel;
import io.skewscope.model.plan.StageLabel.Kind;
import io.skewscope.model.plan.StageRanking;
import io.skewscope.model.plan.StageRanking.Standing;
import io.skewscope.model.plan.StageSummary;
import io.skewscope.model.plan.StageSummary.Ending;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StageRankingTest {
    private static final StageSummary.Work MAPS = new StageSummary.Work(80_000, 8);

    private static StageSummary ran(
            int id, String name, Kind kind, int tasks, double imbalance, double lost, Ending ending) {
        return new StageSummary(
                new StageLabel(id, name, kind),
                tasks,
                imbalance,
                new StageSummary.Size(1000 * imbalance, 1000.0 * tasks, kind == Kind.SCAN, StageSummary.Work.NONE),
                new StageSummary.Lost(lost, ending, new StageSummary.Span(0, 100), 8));
    }

    private static StageSummary predicted(int id, Kind kind, double... records) {
        return StageSummary.predicted(new StageLabel(id, "s", kind), StageSummary.TaskLoads.ofRecords(records), MAPS);
    }

    private static final StageRanking RUN = new StageRanking(List.of(
            ran(1, "Map 1", Kind.SCAN, 4, 3, 2, Ending.FINISHED),
            ran(2, "Reducer 2", Kind.BY_KEY, 4, 1, 0, Ending.FINISHED),
            ran(3, "Reducer 3", Kind.BY_KEY, 4, 1, 30, Ending.FINISHED),
            ran(4, "Reducer 4", Kind.BY_KEY, 4, 3.5, 1, Ending.FINISHED),
            ran(5, "Union 5", Kind.BY_KEY, 4, 1, 0, Ending.FAILED),
            ran(6, "Reducer 6", Kind.BY_KEY, 4, 3, 1, Ending.CANCELLED)));

    @Test
    void aFailedStageComesFirstThenSkewThenASlowTask() {
        assertThat(RUN.worstFirst()).extracting(StageSummary::id).containsExactly(5, 4, 3, 6, 2, 1);
    }

    @ParameterizedTest
    @CsvSource({"2,2", "reducer 3,3", "Reducer,4"})
    void aStageIsFoundByItsIdOrAPartOfItsName(String wanted, int id) {
        assertThat(RUN.find(wanted, "run").id()).isEqualTo(id);
    }

    @Test
    void anUnknownStageIsAnErrorThatListsTheOthers() {
        assertThatThrownBy(() -> RUN.find("7", "run")).hasMessageContaining("5 (Union 5)");
    }

    @ParameterizedTest
    @CsvSource({
        "SCAN,4,3,9,TOO_SMALL",
        "SCAN,4,3,11,SKEWED",
        "SCAN,4,1.1,70,EVEN",
        "SCAN,4,1.1,50,TOO_SMALL",
        "TO_ONE,1,1,9,EVEN",
        "TO_ONE,1,1,80,SKEWED"
    })
    void aScanOrASingleTaskIsSkewedOnlyIfItHeldUpTheRun(
            Kind kind, int tasks, double imbalance, double lost, Standing standing) {
        StageSummary stage = ran(1, "s", kind, tasks, imbalance, lost, Ending.FINISHED);
        assertThat(new StageRanking(List.of(stage)).standing(stage)).isEqualTo(standing);
    }

    @Test
    void aPredictedStageIsJudgedBesideTheOtherHeaviestTasks() {
        List<StageSummary> stages = List.of(
                predicted(1, Kind.BY_KEY, 900, 2, 0, 0),
                predicted(2, Kind.BY_KEY, 60_000, 0, 0, 0),
                predicted(3, Kind.TO_ONE, 8));
        StageRanking job = new StageRanking(stages);
        assertThat(stages).map(job::standing).containsExactly(Standing.TOO_SMALL, Standing.SKEWED, Standing.TOO_SMALL);
        assertThat(new ReportedStage(stages.get(0), job, ReportedStage.Scope.WHOLE_JOB).greatestImbalance(3.9))
                .isEqualTo(4);
        assertThat(new ReportedStage(stages.get(0), job, ReportedStage.Scope.STAGE_ALONE).greatestImbalance(3.9))
                .isEqualTo(1);
    }

    @Test
    void aPlannedSingleTaskIsComparedWithItsMaps() {
        StageSummary window = predicted(1, Kind.TO_ONE, 80_000);
        assertThat(new StageRanking(List.of(window)).imbalanceInJob(window)).isEqualTo(8);
    }

    @Test
    void manySkewedBatchesMatterTogether() {
        List<StageSummary> batches = IntStream.range(0, 100)
                .mapToObj(id -> predicted(id, Kind.BY_KEY, 40_000, 10, 10, 10))
                .toList();
        StageRanking job = new StageRanking(batches);
        assertThat(job.standing(job.worstFirst().get(0))).isEqualTo(Standing.SKEWED);
    }

    @ParameterizedTest
    @CsvSource({"32,32,TOO_SMALL", "32,2,SKEWED", "60,60,SKEWED"})
    void whatChanceGivesAnyHashIsNoSkew(double heaviest, double itsKeys, Standing standing) {
        double[] records = new double[200];
        Arrays.fill(records, 20);
        double[] keys = records.clone();
        records[7] = heaviest;
        keys[7] = itsKeys;
        StageSummary stage = StageSummary.predicted(
                StageLabel.ONLY,
                new StageSummary.TaskLoads(records, new double[0], keys, LoadUnit.RECORDS),
                StageSummary.Work.NONE);
        assertThat(new StageRanking(List.of(stage)).standing(stage)).isEqualTo(standing);
    }

    @Test
    void stagesThatLoseNoTimeOnFewSlotsAreRankedByTheirRows() {
        StageRanking run = new StageRanking(List.of(
                ran(1, "a", Kind.BY_KEY, 200, 30, 0, Ending.FINISHED),
                ran(2, "b", Kind.BY_KEY, 200, 140, 0, Ending.FINISHED)));
        assertThat(run.worstFirst()).extracting(StageSummary::id).containsExactly(2, 1);
    }

    @Test
    void aStageThatCollectsListsIsRankedByItsBytes() {
        StageSummary lists = StageSummary.predicted(
                new StageLabel(2, "collect", Kind.BY_KEY),
                new StageSummary.TaskLoads(new double[] {3, 3}, new double[] {1e6, 0}, new double[0], LoadUnit.BYTES),
                MAPS);
        assertThat(new StageRanking(List.of(predicted(1, Kind.BY_KEY, 9000, 0), lists))
                        .worstFirst()
                        .get(0))
                .isEqualTo(lists);
    }
}
