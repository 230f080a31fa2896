package io.skewscope.input;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.InFolder;
import io.skewscope.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files that could be counted wrongly: each gives the right keys, or stops and names the cause. */
class MisreadTest extends InFolder {
    private List<Object> analyze(Object input, String options) {
        return List.of("analyze", input, "-r", 2, options.split(" "));
    }

    private Path file(String name, String lines) {
        return write(name, lines.replace('/', '\n') + "\n");
    }

    private static String keys(JsonNode report) {
        return new TreeMap<>(Run.hotKeys(report)).toString();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            a.csv        | hot,1/hot,2/hot,3                           | -k 1                                | {hot=3}
            a.csv        | hot,900/a,30                                | -k 1 --count 2                      | {a=30, hot=900}
            part-r-00000 | hot,2024/a,30                               | -k 1 --count 2                      | {a=30, hot=2024}
            a.csv        | city,n/hot,900/a,30                         | -k 1 --count 2                      | {a=30, hot=900}
            a.csv        | city,2024/hot,900/a,30                      | -k 1 --count 2024                   | {a=30, hot=900}
            a.csv        | city/Lima/Oslo                              | -k 1 --header                       | {Lima=1, Oslo=1}
            a.csv        | 0,1/a,x/a,y                                 | -k #1 --header                      | {a=2}
            a.csv        | 0,1/a,x/a,y                                 | -k "1"                              | {x=1, y=1}
            a.csv        | city,count/hot,9000/b,1                     | -k city --count none                | {b=1, hot=1}
            a.csv        | city,n/a,5/a,7                              | -k city                             | {a=2}
            a.csv        | word,n/total,57/the,900/all,8               | -k word --count n                   | {all=8, the=900, total=57}
            a.csv        | city,n/a,25/b,25/Total,50                   | -k city --count n --skip-bad-rows   | {a=25, b=25}
            a.csv        | r,c,n/E,a,1/E,b,2/E,Total,3/W,c,4/W,Total,4 | -k r --count n --skip-bad-rows      | {E=3, W=4}
            a.csv        | id,city/1,a,/2,a,/3,b,                      | -k city                             | {a=2, b=1}
            a.csv        | city,note/a,x/a,y,z                         | -k city                             | {a=2}
            a.csv        | note,city/"a,b/c,d/e",Rome/f,Rome           | -k city --quote "                   | {Rome=2}
            part-r-00000 | "Hi\t30/Hi"\t20/a\t1                         | -k 1 --count 2                      | {"Hi=30, Hi"=20, a=1}
            a.csv        | city,n/,400/a,300/b,300/c,200               | -k city --count n                   | {=400, a=300, b=300, c=200}
            a.csv        | city;n/a;1.200/b;3                          | -k city --count n                   | {a=1200, b=3}
            a.csv        | Orders,May/id,city/1,a/2,a                  | -k city                             | {a=2}
            """)
    void isReadRightly(String name, String lines, String options, String keys) {
        assertThat(keys(Run.report(analyze(file(name, lines), options)))).isEqualTo(keys);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            0,1/a,x/a,y                                          | -k 1 --header              | '#1' for the position
            city,count/hot,9000/b,1                              | -k city                    | --count count
            city,orders/hot,9000/b,1                             | -k city                    | --count orders
            city,day,count/hot,1,9000/hot,2,5/b,1,4/b,2,3        | -k city                    | --count count
            hot,900/a,30                                         | -k 1                       | --count 2
            {"city":"hot","cnt":900}/{"city":"a","cnt":1}        | -k city                    | --count cnt
            city,n/a,25/b,25/c,50/Total,100                      | -k city --count n          | a.csv:5: the row of "Total"
            city,n/a,25/b,30/,55                                 | -k city --count n          | a.csv:4: the row of ""
            r,c,n/E,a,1/E,,1/W,b,2/W,,2                          | -k r -k c --count n        | a.csv:3: the row of "E"
            city,orders,avg_id/hot,9000,2.5/b,1,7                | -k city                    | --count orders
            city/a/a/b/(3 rows)                                  | -k city                    | a.csv:5: "(3 rows)" is a console's footer
            id,name,city/1,Lee,Paris/2,Smith, John,Paris/3,R,Oslo | -k city                   | a.csv:3: the row
            id,size,city/1,"5,Lima/2,x,Lima/3,x,Lima/4,7",Rome   | -k city                    | a.csv:2: a quote opens here
            city,n/a,1.200/b,3                                   | -k city --count n          | a.csv:2: "1.200" is not a count
            {"city":"a","n":1.200}                               | -k city --count n          | "1.200" is not a count
            {"city":"a"}/{"city":"b"}                            | -k citty --missing-as-null | no row has the field "citty"
            a,900/city,n/z,1                                     | -k city --count n          | above this header looks like data
            """)
    void stopsAndNamesTheCause(String lines, String options, String cause) {
        assertThat(Run.refusal(analyze(file("a.csv", lines), options))).contains(cause);
    }

    @Test
    void keysThatShowHasCutStopButWholeOnesMayEndInDots() {
        Path cut = write("cut.txt", """
                +--------------------+-----+
                |                 url|count|
                +--------------------+-----+
                |https://example.c...|    7|
                +--------------------+-----+
                """);
        Path whole = write("whole.txt", """
                +--------------------+-----+
                |url                 |count|
                +--------------------+-----+
                |and so it goes on...|7    |
                +--------------------+-----+
                """);
        assertThat(Run.refusal(analyze(cut, "-k url --count count"))).contains("cut.txt:4", "truncate=False");
        assertThat(keys(Run.report(analyze(whole, "-k url --count count")))).isEqualTo("{and so it goes on...=7}");
    }

    @Test
    void aFileIsCountedOnceHoweverItIsNamed() throws IOException {
        Path once = file("days/monday.csv", "id,city/1,a/2,a");
        List<Object> names = List.of(
                once.getParent(),
                once,
                once.toUri(),
                Files.createSymbolicLink(folder.resolve("latest.csv"), once),
                Files.createLink(folder.resolve("same.csv"), once));
        assertThat(keys(Run.report(analyze(names, "-k city")))).isEqualTo("{a=2}");
    }

    @Test
    void aProfileIsNotAddedToData() {
        Path data = file("both/monday.csv", "id,city/1,a/2,a");
        Run.of("profile", data, "-k", "city", "-o", data.resolveSibling("cities.profile"))
                .succeeded();
        assertThat(Run.refusal(analyze(data.getParent(), "-k city"))).contains("cities.profile is a profile", "twice");
    }

    @Test
    void aFieldThatOnlySomeFilesHaveIsNullInTheOthers() {
        file("parts/0.json", "{\"id\":1}");
        file("parts/1.json", "{\"city\":\"a\"}");
        assertThat(Run.hotKeys(Run.report(analyze(folder.resolve("parts"), "-k city --missing-as-null"))))
                .hasSize(2);
    }

    @Test
    void aPositionMustBeTheSameColumnInEveryFile() {
        file("parts/0.csv", "city,shop/a,x/a,y");
        file("parts/1.csv", "shop,city/x,a/y,a");
        assertThat(Run.refusal(analyze(folder.resolve("parts"), "-k 1 --header")))
                .contains("1.csv: column 1 is \"shop\"");
        assertThat(keys(Run.report(analyze(folder.resolve("parts"), "-k city"))))
                .isEqualTo("{a=4}");
    }

    @ParameterizedTest
    @CsvSource({
        "part-0.json,_spark_metadata/0,_spark_metadata",
        "day=1/part-0.json,_spark_metadata/0,_spark_metadata",
        "base_0000002/000000_0,delta_0000001_0000001_0000/000000_0,Hive",
        "base_0000005/000000_0,000000_0,Hive",
        "part-00000-tid-7-a.json,_started_7,Databricks",
        "bucket-0/data-1.orc,schema/schema-0,Paimon"
    })
    void aFolderThatMayHoldDeadFilesIsRefused(String data, String other, String format) {
        file("table/" + data, "{\"city\":\"a\"}");
        file("table/" + other, "{\"city\":\"a\"}");
        assertThat(Run.refusal(analyze(folder.resolve("table"), "-k city"))).contains(format, "--sql");
    }

    @Test
    void oneCommittedWriteOfDatabricksIsRead() {
        Stream.of("part-00000-tid-7-a.json", "_started_7", "_committed_7")
                .forEach(name -> file("table/" + name, "{\"city\":\"a\"}"));
        assertThat(keys(Run.report(analyze(folder.resolve("table"), "-k city"))))
                .isEqualTo("{a=1}");
    }

    @Test
    void aLinkDoesNotHideAnIcebergTable() throws IOException {
        write("table/metadata/v1.metadata.json", "{}");
        Path link = Files.createSymbolicLink(
                folder.resolve("link"), write("table/data/0.parquet", "PAR1").getParent());
        assertThat(Run.refusal(analyze(link, "-k city"))).contains("Iceberg");
    }

    @Test
    void limitsAreNamed() {
        assertThat(Run.refusal(analyze(
                        file("deep.json", "{\"city\":\"a\",\"x\":" + "[".repeat(1001) + "]".repeat(1001) + "}"),
                        "-k city")))
                .contains("1,000 levels");
        assertThat(Run.refusal(analyze(file("late.csv", "remark/".repeat(100) + "id,city/1,a"), "-k city")))
                .contains("first 100 rows");
    }
}
