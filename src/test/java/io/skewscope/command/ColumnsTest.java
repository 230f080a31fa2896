package io.skewscope.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.InFolder;
import io.skewscope.Run;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ColumnsTest extends InFolder {
    private static Map<String, JsonNode> byName(JsonNode report) {
        return report.get("columns")
                .valueStream()
                .collect(Collectors.toMap(column -> column.get("column").asText(), column -> column));
    }

    @ParameterizedTest
    @CsvSource({
        "birdstrikes.csv, hash", "orders-null-city.csv, spark-sql", "orders-null-city.csv, total-order",
        "orders.parquet, hash", "orders.parquet, spark-sql", "orders.orc, hive-tez"
    })
    void theFiguresAreThoseOfAnalyze(String file, String partitioner) {
        assertSameAsAnalyze(List.of("sample-data/" + file, "-r", 8, "--partitioner", partitioner));
    }

    private static void assertSameAsAnalyze(List<Object> arguments) {
        JsonNode report = Run.report("columns", arguments);
        assertThat(report.get("columns")
                        .valueStream()
                        .map(column -> -column.get("imbalance").asDouble()))
                .isNotEmpty()
                .isSorted();
        byName(report).forEach((name, column) -> {
            JsonNode alone = Run.report("analyze", arguments, "-k", name);
            assertThat(List.of(column.get("distinctKeys"), column.get("imbalance"), column.get("hotKey")))
                    .as(name)
                    .containsExactly(alone.get("distinctKeys"), alone.get("imbalance"), alone.at("/hotKeys/0/key"));
            assertThat(column.get("hotShare").asDouble()
                            * alone.get("totalRecords").asDouble())
                    .isCloseTo(alone.at("/hotKeys/0/records").asDouble(), within(0.01));
        });
    }

    @Test
    void jsonHasNestedAbsentAndTypedFields() {
        Path lines = write("day=1/events.jsonl", """
                {"user": {"id": 7, "tags": [1]}, "2": "x"}
                {"user": {"id": 7}, "city": "Lima", "2": "y"}
                {"user": {"id": 9}, "2": "z"}
                {"user": null, "2": "w"}
                """);
        assertSameAsAnalyze(List.of(lines, "-r", 5, "--partitioner", "spark-sql", "--missing-as-null"));
        Map<String, JsonNode> columns = byName(Run.report("columns", lines));
        assertThat(columns).containsOnlyKeys("user.id", "2", "city", "day");
        assertThat(columns.get("city").get("nullShare").asDouble()).isEqualTo(0.75);
        assertThat(Run.report("columns", lines).get("next").asText()).endsWith("--key city --missing-as-null");
    }

    @Test
    void blankRepeatedAndNumberedNamesAreGivenByPosition() {
        JsonNode report = Run.report(
                "columns",
                write("odd.csv", "id,city,City,,2\n1,a,x,p,q\n2,b,x,r,s\n3,c,x,t,u\n4,d,y,v,w\n"),
                "--header");
        assertThat(byName(report)).containsOnlyKeys("id", "city", "City", "#4", "2");
        assertThat(report.get("next").asText()).endsWith("--key '#3'");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "7,Lima\n8,Lima\n9,Oslo\n",
                "name;city\nAl;Lima\nBo;Lima\nCy;Oslo\n",
                "\ufeffOrders\n\nid,city\n7,Lima\n\n8,Lima\n9,Oslo\n"
            })
    void aStreamWithOrWithoutAHeaderHasAllItsRowsCounted(String text) {
        JsonNode report = Run.withStdin(text.getBytes(UTF_8), "columns", "-", "--format", "json")
                .succeeded()
                .json();
        assertThat(report.get("totalRecords").asInt()).isEqualTo(3);
        assertThat(report.at("/columns/0/hotKey").asText()).isEqualTo("Lima");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "city,count\nLima,900\nOslo,3\n",
                "city,orders\nLima,900\nOslo,3\n",
                "+----+-----+\n|city|count|\n+----+-----+\n|Lima|  900|\n|Oslo|    3|\n+----+-----+\n"
            })
    void anExportOfCountsIsNotTakenForRecords(String text) {
        Path counts = write("counts.csv", text);
        assertThat(Run.refusal("columns", counts)).contains("looks like counts");
        JsonNode report = Run.report("columns", counts, "--count", 2);
        assertThat(byName(report)).containsOnlyKeys("city");
        assertThat(report.get("totalRecords").asInt()).isEqualTo(903);
    }

    @Test
    void fiveHundredColumnsFitOneScreen() {
        Path wide = write(
                "wide.csv",
                IntStream.rangeClosed(0, 600)
                        .mapToObj(row -> IntStream.rangeClosed(1, 500)
                                .mapToObj(column -> row == 0 ? "c" + column : "" + row % column)
                                .collect(joining(",")))
                        .collect(joining("\n")));
        assertThat(Run.of("columns", wide).succeeded().out().lines())
                .hasSizeLessThanOrEqualTo(24)
                .anyMatch(line -> line.startsWith("485 more"));
        byName(Run.report("columns", wide))
                .forEach((name, column) ->
                        assertThat("c" + column.get("distinctKeys")).isEqualTo(name));
    }

    @Test
    void aColumnThatTheEngineCannotHashIsLeftOutByName() {
        JsonNode report = Run.report("columns", "sample-data/orders.parquet", "--partitioner", "spark-rdd");
        assertThat(byName(report).size()
                        + report.get("warnings")
                                .valueStream()
                                .filter(warning -> warning.asText().contains("is left out"))
                                .count())
                .isEqualTo(byName(Run.report("columns", "sample-data/orders.parquet"))
                        .size());
        assertThat(Run.refusal("columns", Run.ORDERS, "--partitioner", "nonsense"))
                .contains("There is no partitioner");
    }

    @Test
    void anExportOfTwoKeysIsNotTakenForRecordsEither() {
        Path counts = write("counts.csv", "country,device,n\nUS,ios,90000\nUS,web,70\nPE,ios,3\nPE,web,9\n");
        assertThat(Run.refusal("columns", counts)).contains("--count n");
        assertThat(Run.refusal("analyze", counts, "-k", "country")).contains("--count n");
        assertThat(byName(Run.report("columns", write("ends.csv", "id,city,\n1,a,\n2,a,\n"))))
                .containsOnlyKeys("id", "city");
        assertThat(byName(Run.report("columns", write("records.csv", "id,customer\n1,7\n2,7\n3,300\n"))))
                .hasSize(2);
    }

    @Test
    void textInAnotherEncodingIsWarnedOf() {
        JsonNode report = Run.report(
                "columns",
                write("latin.csv", "id;Größe\n1;groß\n2;groß\n3;klein\n".getBytes(StandardCharsets.ISO_8859_1)),
                "-r",
                3);
        assertThat(report.get("warnings").toString()).contains("--encoding");
        assertThat(report.get("next").asText()).endsWith("--key '#2'");
    }
}
