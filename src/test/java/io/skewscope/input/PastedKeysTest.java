package io.skewscope.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.InFolder;
import io.skewscope.Run;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class PastedKeysTest extends InFolder {
    private static final String SHOWN =
            "+--------+-----+\n|    city|count|\n+--------+-----+\n|New York| 9000|\n|     a|b|   40|\n|    NULL|    7|\n+--------+-----+\n";
    private static final List<Object> COUNTS =
            List.of("-k", "city", "--count", "count", "--partitioner", "spark-sql", "-r", 4);

    static Stream<String> consoles() {
        return Stream.of(
                SHOWN,
                ">>> df.groupBy(\"city\").count().show()\n" + SHOWN.replace("\n", "\r\n") + "\n>>> ",
                SHOWN.replaceAll("(?m)^", "    // "),
                "SELECT city, count(*) FROM t GROUP BY city;\n+----------+-------+\n|  t.city  | count |\n+----------+-------+\n| New York | 9000  |\n+----------+-------+\n|  t.city  | count |\n+----------+-------+\n| a|b      | 40    |\n| NULL     | 7     |\n+----------+-------+\n3 rows selected (1.2 seconds)\n",
                "   city   | count \n----------+-------\n New York |  9000\n a|b      |    40\n          |     7\n(3 rows)\n",
                "| city     | count |\n| -------- | ----: |\n| New York | 9,000 |\n| a|b      | 40    |\n| null     | 7     |\n",
                "┌──────────┬───────┐\n│   city   │ count │\n│ varchar  │ int64 │\n├──────────┼───────┤\n│ New York │  9000 │\n│ a|b      │    40 │\n│ NULL     │     7 │\n└──────────┴───────┘\n");
    }

    @ParameterizedTest
    @MethodSource("consoles")
    void everyConsoleGivesTheSameCounts(String paste) {
        JsonNode report = Run.withStdin(paste.getBytes(UTF_8), "analyze", "-", COUNTS, "--format", "json")
                .succeeded()
                .json();
        assertThat(Run.hotKeys(report)).isEqualTo(Map.of("New York", 9000L, "a|b", 40L, "NULL", 7L));
        assertThat(report.at("/hotKeys/2/columns/0").isNull()).isTrue();
        assertThat(report.get("verdict").asText()).isEqualTo("skewed");
    }

    @Test
    void aCutListingPassesForNoWhole() {
        for (String cut : List.of(
                SHOWN + "only showing top 3 rows\n",
                SHOWN + "500 rows selected\n",
                SHOWN.substring(0, SHOWN.lastIndexOf("+--------+")))) {
            JsonNode report = Run.report("analyze", write("cut.txt", cut), COUNTS);
            assertThat(report.get("verdict").asText()).isEqualTo("inconclusive");
            assertThat(report.get("warnings").toString()).contains("not the whole data");
            assertThat(Run.refusal(
                            "profile",
                            folder.resolve("cut.txt"),
                            "-k",
                            "city",
                            "--count",
                            "count",
                            "-o",
                            folder.resolve("p")))
                    .contains("only some");
        }
    }

    @Test
    void whatWouldBeMisreadIsNamed() {
        assertThat(Run.of("analyze", write("a.txt", SHOWN), "-k", "city", "-r", 2)
                        .err())
                .contains("--count count");
        assertThat(Run.of("analyze", write("b.txt", SHOWN.replace("New York", "Llanfairpwllgwyng...")), COUNTS)
                        .err())
                .contains("b.txt:4", "truncate=False");
        assertThat(Run.refusal("analyze", write("c.txt", SHOWN + SHOWN.replace("city", "shop")), COUNTS))
                .contains("c.txt:9", "another table");
        assertThat(Run.refusal("analyze", write("d.txt", SHOWN.replace("9000", "many")), COUNTS))
                .contains("d.txt:4", "many");
    }

    @Test
    void aCsvThatHoldsADrawnTableIsACsv() {
        assertThat(Run.hotKeys(Run.report(
                        "analyze", write("a.csv", "id,body\n1,\"see\n" + SHOWN + "\"\n"), "-k", "id", "-r", 2)))
                .isEqualTo(Map.of("1", 1L));
    }

    @Test
    void uniqsKeyIsTheRestOfItsLine() {
        Path listing = write("uniq.txt", "  90000 Paris, Texas\n12345678 a\tb\n      7  c\n      1 \n");
        assertThat(Run.hotKeys(Run.report("analyze", listing, "--count", 1, "-k", 2, "-r", 2)))
                .isEqualTo(Map.of("Paris, Texas", 90_000L, "a\tb", 12_345_678L, " c", 7L, "", 1L));
        assertThat(Run.refusal("analyze", write("plain.txt", "     12 a\n      3 b\n"), "-k", 2, "-r", 2))
                .contains("uniq -c", "--count 1");
    }

    @ParameterizedTest
    @CsvSource({"spark-sql,\\N", "hive-v2,NULL", "hash,__HIVE_DEFAULT_PARTITION__"})
    void anotherEnginesNullIsRecognised(String partitioner, String spelling) {
        List<Object> data = counted(Map.of(spelling, 900, "1", 5, "2", 5));
        assertThat(Run.of("analyze", data, "--partitioner", partitioner, "-r", 4)
                        .succeeded()
                        .err())
                .contains("--null");
        assertThat(Run.refusal("analyze", data, "--partitioner", partitioner, "--key-type", "int", "-r", 4))
                .contains(partitioner.equals("hash") ? "--key-type" : "--null");
    }
}
