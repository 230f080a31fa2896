package io.skewscope.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.InFolder;
import io.skewscope.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files as people have them, read with no option, and then again by the command that the report suggests. */
class OrdinaryFilesTest extends InFolder {
    private static final String CSV = "id,city\n" + GuessesTest.rows("N,CITY");
    private static final String OBJECT = "{\"id\": N, \"city\": \"CITY\"}";

    private static Map<String, String> hotKeys(JsonNode report) {
        return report.get("columns")
                .valueStream()
                .collect(Collectors.toMap(
                        column -> column.get("column").asText(),
                        column -> column.get("hotKey").asText()));
    }

    private static JsonNode findsLima(Path path, String column, int records) {
        JsonNode report = Run.report(path, "--all");
        assertThat(report.get("totalRecords").asInt()).isEqualTo(records);
        assertThat(hotKeys(report)).containsEntry(column, "Lima");
        List<String> next = List.of(report.get("next").asText().replace("'", "").split(" "));
        assertThat(Run.report(next.subList(1, next.size())).get("totalRecords").asInt())
                .isEqualTo(records);
        return report;
    }

    private static String array(String item) {
        return "[" + GuessesTest.rows(item).strip().replace("}\n{", "},\n{") + "]";
    }

    static Stream<Arguments> files() {
        return Stream.of(
                Arguments.of(array(OBJECT), "city", 2),
                Arguments.of(array(OBJECT).replace("\n", ""), "city", 2),
                Arguments.of("{\"meta\": {\"v\": 1}, \"data\": " + array(OBJECT) + ", \"n\": 400}", "city", 2),
                Arguments.of(GuessesTest.rows("{\n  \"id\": N,\n  \"city\": \"CITY\"\n}"), "city", 2),
                Arguments.of(GuessesTest.rows("{\"x\": @, \"city\": \"CITY\"}").replace("@", "NaN"), "city", 2),
                Arguments.of(GuessesTest.rows("{\"city\": \"CITY\", \"scores\": {\"uN\": 1}}"), "city", 2),
                Arguments.of(GuessesTest.rows(OBJECT).replace("\"c4\"", "[1, 2]"), "city", 2),
                Arguments.of("# made by a, b, c, d\n# rows: 400\n" + CSV + "# end\n", "city", 2),
                Arguments.of("# a \"note\n".repeat(150) + "#\n" + CSV, "city", 2),
                Arguments.of("Orders, as of May, final\n" + CSV, "city", 2),
                Arguments.of("Orders,May,,,\nid,city,a,b,c\n" + GuessesTest.rows("N,CITY,aN,bN,cN"), "city", 5),
                Arguments.of("id,city\n" + GuessesTest.rows("N,CITY,"), "city", 2),
                Arguments.of("id,city,\n" + GuessesTest.rows("N,CITY,"), "city", 2),
                Arguments.of("id,city,\n" + GuessesTest.rows("N,CITY,X"), "city", 3),
                Arguments.of(",city\n" + GuessesTest.rows("N,CITY"), "city", 2),
                Arguments.of("#exported, today\n#a, b\n" + CSV, "city", 2),
                Arguments.of(",city,\n" + GuessesTest.rows("N,CITY,xN"), "city", 3),
                Arguments.of(",0\n" + GuessesTest.rows("N,CITY"), "0", 2),
                Arguments.of(array("{\"x\": @, \"city\": \"CITY\"}").replace("@", "NaN"), "city", 2),
                Arguments.of("// exported\n" + array(OBJECT).replace("]", ",]"), "city", 2),
                Arguments.of("id,city,amount\n,,$\n" + GuessesTest.rows("N,CITY,N.5"), "city", 3),
                Arguments.of("id,-r\n" + GuessesTest.rows("N,CITY"), "-r", 2),
                Arguments.of("id,city,amount\n,,EUR\n" + GuessesTest.rows("N,CITY,N.5"), "city", 3),
                Arguments.of("who,who,sales\nid,city,amount\n" + GuessesTest.rows("N,CITY,N.5"), "city", 3),
                Arguments.of(GuessesTest.rows("N|CITY|"), "2", 2),
                Arguments.of(GuessesTest.rows("N::CITY::aN").replace("a1", "a, b"), "2", 3),
                Arguments.of("id city amount\n" + GuessesTest.rows("N CITY N.5"), "city", 3),
                Arguments.of(GuessesTest.rows("   N   CITY  \"a b\"  N.5 "), "2", 4));
    }

    @ParameterizedTest
    @MethodSource("files")
    void isRead(String text, String column, int columns) {
        assertThat(findsLima(write("data", text), column, 400).get("columns")).hasSize(columns);
    }

    @Test
    void aLongJsonArrayIsNoDumpAndItsFaultHasALine() {
        String items = GuessesTest.rows("{\"city\": \"CITY\", \"text\": \"" + "x".repeat(3000) + "\"},");

        findsLima(write("long.json", "[\n" + items + "{\"city\": \"Lima\"}]"), "city", 401);
        assertThat(Run.refusal(write("cut.json", "[\n" + items + "{\"ci"))).contains("cut.json:402");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"id\":{\"0\":1,\"1\":2},\"city\":{\"0\":\"a\",\"1\":\"b\"}}",
                "{\"columns\":[\"id\",\"city\"],\"index\":[0,1],\"data\":[[1,\"a\"],[2,\"b\"]]}",
                "[[1,\"a\"],[2,\"b\"]]"
            })
    void pandasOtherLayoutsNameTheOneThatIsRead(String text) {
        assertThat(Run.refusal(write("frame.json", text))).contains("lines=True");
        assertThat(Run.refusal("analyze", write("frame.json", text), "-k", "city"))
                .contains("lines=True");
    }

    private Path zip(Map<String, byte[]> files) throws IOException {
        Path zip = folder.resolve("data.zip");
        try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(zip))) {
            for (Map.Entry<String, byte[]> file : new TreeMap<>(files).entrySet()) {
                out.putNextEntry(new ZipEntry(file.getKey()));
                out.write(file.getValue());
            }
        }
        return zip;
    }

    @Test
    void aZipIsReadAsAFolder() throws IOException {
        byte[] csv = CSV.getBytes(UTF_8);
        byte[] parquet = Files.readAllBytes(Path.of("sample-data/orders.parquet"));

        JsonNode report = findsLima(
                zip(Map.of(
                        "t/day=1/a.csv",
                        csv,
                        "./t/day=2/license_plates.txt",
                        csv,
                        "README.txt",
                        csv,
                        "__MACOSX/t/a.csv",
                        csv)),
                "city",
                800);
        assertThat(hotKeys(report)).containsKey("day");
        assertThat(report.get("guesses").toString()).contains("README.txt");
        assertThat(hotKeys(Run.report(zip(Map.of("a.parquet", parquet)))))
                .isEqualTo(hotKeys(Run.report("sample-data/orders.parquet")));
        assertThat(Run.refusal(zip(Map.of("t/a.parquet", parquet, "t/_delta_log/0.json", csv))))
                .contains("Delta");
    }

    @Test
    void aColumnThatLaterFilesAddIsJudged() {
        write("csv/day1.csv", "id\n" + "7\n".repeat(100));
        write("json/day1.json", "{\"id\": -1}\n".repeat(100));

        findsLima(write("csv/day2.csv", CSV).getParent(), "city", 500);
        findsLima(write("json/day2.json", GuessesTest.rows(OBJECT)).getParent(), "city", 500);
        assertThat(Run.refusal(write("csv/day3.csv", "shop,price\na,1\n").getParent()))
                .contains("day3.csv has the columns", "one table");
    }

    @Test
    void rowsMayLeaveOutTheirLastFields() {
        Path ragged = write("ragged.csv", "id,city,note\n" + GuessesTest.rows("N,CITY") + "1,Lima,late\n".repeat(150));
        String lists = IntStream.range(0, 400)
                .mapToObj(row -> "Lima" + ("," + row).repeat(row % 4) + "\n")
                .collect(joining());

        findsLima(write("lists.csv", lists), "1", 400);
        assertThat(Run.refusal(ragged)).contains("ragged.csv:2", "--missing-as-null");
        assertThat(hotKeys(Run.report(ragged, "--missing-as-null"))).containsEntry("city", "Lima");
    }

    @Test
    void aFoldersNameMakesNoTable() throws IOException {
        Stream.of("base_2023", "base_2024", "base_20240131").forEach(name -> write("years/" + name + "/a.csv", CSV));
        write("home/snapshot/snapshot-2024.txt", "notes");

        findsLima(folder.resolve("years"), "city", 1200);
        Run.report(write("home/jobs/a.parquet", Files.readAllBytes(Path.of("sample-data/orders.parquet"))));
    }

    @Test
    void nullIsAdvisedOnlyWhereAKeyCanBeNull() {
        Path file = write("a.csv", "id,n\n1,x\n,y\n");

        assertThat(Run.refusal("analyze", file, "-k", "id", "--key-type", "int", "--null", ""))
                .doesNotContain("--null");
    }
}
