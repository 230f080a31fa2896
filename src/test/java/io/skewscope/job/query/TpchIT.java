package io.skewscope.job.query;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewscope.bench.Trial;
import io.skewscope.bench.Workload;
import io.skewscope.spark.RealSpark;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two queries of the scorecard, each beside its real run. */
class TpchIT {
    @TempDir
    static Path folder;

    private static Trial trial(boolean isHot, String query) throws Exception {
        Workload workload = new Workload("tpch", 0.01, isHot, folder);
        workload.generate();
        return Trial.of(workload, query, RealSpark.home(folder.resolve("spark")), folder);
    }

    @Test
    void aFewPartialSumsRaiseNoAlarm() throws Exception {
        Trial trial = trial(false, "q1");
        assertThat(trial.real().excess()).isLessThan(0.03);
        assertThat(trial.before().get("verdict").asText()).isEqualTo("balanced");
        assertThat(trial.after().get("verdict").asText()).isEqualTo("balanced");
    }

    @Test
    void aHotCustomerIsFoundBeforeAndAfterTheRunAndIsCured() throws Exception {
        Trial trial = trial(true, "q13");
        assertThat(trial.real().excess()).isGreaterThan(0.2);
        assertThat(trial.findsTheWorstStage(trial.before())).isTrue();
        assertThat(trial.findsTheWorstStage(trial.after())).isTrue();
        assertThat(trial.after().at("/hotKeys/0/key").asText()).isEqualTo("1");

        Trial.Cure cure = trial.cure();
        assertThat(cure.sameResult()).isTrue();
        assertThat(cure.left()).isLessThan(0.5);
    }
}
