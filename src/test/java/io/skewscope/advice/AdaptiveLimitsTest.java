package io.skewscope.advice;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewscope.InFolder;
import io.skewscope.Run;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Where Spark does not split a partition, however large it is. */
class AdaptiveLimitsTest extends InFolder {
    @ParameterizedTest
    @CsvSource({"2000,1000,-1,true", "2001,1000,-1,false", "2001,1000,5,true", "2001,4,-1,true", "200,1,-1,false"})
    void aHotKeyOfTwoGigabytes(int partitions, int maps, int accurateFactor, boolean isSplit) {
        assertThat(Run.report(
                                "analyze",
                                write("keys.csv", "key,n\nhot,20000000\na,5\nb,7\n"),
                                "-k",
                                "key",
                                "--count",
                                "n",
                                "--value-bytes",
                                100,
                                "--partitioner",
                                "spark-sql",
                                "--operation",
                                "inner-join",
                                "-r",
                                partitions,
                                "--maps",
                                maps,
                                "-D",
                                "spark.shuffle.accurateBlockSkewedFactor=" + accurateFactor)
                        .get("adaptiveSplit")
                        .asBoolean())
                .isEqualTo(isSplit);
    }
}
