package io.skewscope.command;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.InFolder;
import io.skewscope.Run;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code fix} says of data for which it recommends nothing. */
class NoFixTest extends InFolder {
    private JsonNode fix(int hotInTen, Object... options) {
        String rows = IntStream.range(0, 20_000)
                .mapToObj(at -> (at % 10 < hotInTen ? "hub" : "s" + at) + "," + at + "\n")
                .collect(joining());
        JsonNode report = Run.report(
                "fix",
                write("readings.csv", "station,hour\n" + rows),
                "-k",
                "station",
                "-r",
                4,
                "--total-records",
                "500M",
                options);
        assertThat(report.get("recommendedRemedy").isNull()).isTrue();
        return report;
    }

    @ParameterizedTest
    @CsvSource({"9,window,Add a bucket", "9,sort,Add a field that varies", "0,window,Nothing to fix"})
    void itSaysWhatWouldHelp(int hotInTen, String operation, String advice) {
        assertThat(fix(hotInTen, "--operation", operation).get("next").asText()).startsWith(advice);
    }

    @Test
    void aHotPrefixNeedsAnotherPartitioner() {
        JsonNode report = fix(
                9,
                "-k",
                "hour",
                "--partitioner",
                "key-field",
                "-D",
                "mapreduce.partition.keypartitioner.options=-k1,1");
        assertThat(report.get("next").asText()).startsWith("Partition on more of the key");
    }

    @Test
    void theSuggestedOperationReplacesTheUsers() {
        assertThat(fix(9, "--operation", "other").get("next").asText())
                .endsWith("--operation aggregate")
                .doesNotContain("other");
    }
}
