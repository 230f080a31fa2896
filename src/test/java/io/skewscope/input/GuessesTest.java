package io.skewscope.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.InFolder;
import io.skewscope.Run;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A guess stands, and is named, where the other reading gives the same answer. Elsewhere it stops with an option for each. */
class GuessesTest extends InFolder {
    /** Has 400 rows. {@code N} is the row's number, and {@code CITY} is Lima in 240 of them and differs in the rest. */
    static String rows(String template) {
        return IntStream.range(0, 400)
                .mapToObj(row -> template.replace("CITY", row % 5 < 3 ? "Lima" : "c" + row)
                                .replace("AGE", "" + (20 + row % 50))
                                .replace("N", "" + row)
                        + "\n")
                .collect(joining());
    }

    private JsonNode analyze(String text, Object... options) {
        return Run.report("analyze", write("a.csv", text), "-r", 10, options);
    }

    private String refusal(String text, Object... options) {
        return Run.refusal("analyze", write("a.csv", text), "-r", 10, options);
    }

    private static String guesses(JsonNode report) {
        return report.get("guesses").toString();
    }

    @ParameterizedTest
    @ValueSource(ints = {5, 20, 60, 100, 150, 400})
    void aNumberBesideAnIdIsNoCountIfItWouldShowNoSkew(int users) {
        Random random = new Random(users);
        String text = IntStream.range(0, users)
                .mapToObj(id -> id + "," + random.nextInt(18, 70) + "\n")
                .collect(joining("", "user_id,age\n", ""));

        JsonNode report = analyze(text, "-k", "user_id");

        assertThat(report.get("totalRecords").asInt()).isEqualTo(users);
        assertThat(guesses(report)).contains("--count age");
        assertThat(Run.of("columns", write("b.csv", text)).succeeded().out().replaceAll("\\s+", " "))
                .contains("Each row is one record; --count age");
    }

    @Test
    void countsAreAskedAboutInAnyFormatAndFromAPipe() {
        String json = rows("{\"city\": \"cN\", \"orders\": AGE}") + "{\"city\": \"Lima\", \"orders\": 9000000}\n";

        assertThat(refusal(json, "-k", "city")).contains("--count orders", "--count none");
        assertThat(Run.refusal("profile", write("b.json", json), "-k", "city", "-o", folder.resolve("p")))
                .contains("--count orders");
        assertThat(Run.withStdin(json.getBytes(UTF_8), "analyze", "-", "-k", "city")
                        .err())
                .contains("--count orders")
                .doesNotContain("not compared");
        assertThat(analyze(json, "-k", "city", "--count", "none")
                        .get("totalRecords")
                        .asInt())
                .isEqualTo(401);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        city,count            | cN,50                         | Lima,20000
        city,num_stores,records | cN,AGE,AGE                  | Lima,3,999999
        ' '                   | {"city":"cN","orders":AGE.0}  | {"city":"Lima","orders":998000.0}
        ' '                   | {"city":"cN","count":"AGE"}   | {"city":"Lima","count":"998000"}
        """)
    void noCountThatHidesAHotKeyIsPassedOver(String header, String row, String hot) {
        assertThat(refusal(header + "\n" + rows(row) + hot + "\n", "-k", "city"))
                .contains("looks like counts");
    }

    @Test
    void labelsAndPricesAreNoCounts() {
        assertThat(analyze("text,label\n" + rows("tN,0") + "a,1\nb,1\n", "-k", "text")
                        .get("totalRecords")
                        .asInt())
                .isEqualTo(402);
        assertThat(analyze("item,price\n" + rows("tN,5") + rows("uN,N.5") + "a,90000\n", "-k", "item")
                        .get("totalRecords")
                        .asInt())
                .isEqualTo(801);
    }

    @ParameterizedTest
    @ValueSource(strings = {">100000", "#DIV/0!", "many"})
    void aFirstCountThatCannotBeReadIsNoSecondHeader(String count) {
        assertThat(refusal("city,count\nLima," + count + "\n" + rows("cN,AGE"), "-k", "city", "--count", "count"))
                .contains("a.csv:2");
    }

    @Test
    void aTieIsWeighedEvenIfASpaceFollowsOneDelimiter() {
        assertThat(refusal(rows("N|CITY|LeeN, AlN"), "-k", 2)).contains("equally well");
    }

    @Test
    void aLongPipeIsNotGuessedAbout() {
        String text = IntStream.range(0, 170_000)
                .mapToObj(id -> "u".repeat(100) + id + "," + (20 + id % 50) + "\n")
                .collect(joining("", "user,age\n", ""));

        assertThat(Run.withStdin(text.getBytes(UTF_8), "analyze", "-", "-k", "user")
                        .err())
                .contains("--count none", "read only once");
    }

    @Test
    void emptyRowsAreAskedAboutOnlyIfTheyDecide() {
        String few = "user,amount\n" + rows("uN,0.5") + ",\n".repeat(8);
        String many = "user,amount\n" + rows("uN,0.5") + ",\n".repeat(600);

        assertThat(guesses(analyze(few, "-k", "user"))).contains("--empty-rows");
        assertThat(refusal(many, "-k", "user")).contains("a.csv:402", "--empty-rows keep", "--empty-rows skip");
        assertThat(Run.refusal("columns", write("b.csv", many))).contains("--empty-rows keep");
        assertThat(Run.hotKeys(analyze(many, "-k", "user", "--empty-rows", "keep")))
                .containsEntry("", 600L);
        assertThat(analyze(many, "-k", "user", "--empty-rows", "skip")
                        .get("emptyRows")
                        .asInt())
                .isEqualTo(600);
        assertThat(refusal(many, "-k", "user", "--empty-rows", "drop")).contains("neither keep nor skip");
    }

    @Test
    void aFirstRowOfWordsIsAskedAboutOnlyIfItDecides() {
        JsonNode named = analyze("user,email\n" + rows("uN,uN@shop.example"), "-k", 1);
        JsonNode bare = analyze(rows("uN,uN@shop.example"), "-k", 1);

        assertThat(List.of(
                        named.get("totalRecords").asInt(),
                        bare.get("totalRecords").asInt()))
                .containsOnly(400);
        assertThat(guesses(named)).contains("taken for a header");
        assertThat(guesses(bare)).contains("taken for data");
        assertThat(refusal("Lima,2024\nOslo,9\nRome,8\n", "-k", 1, "--count", 2))
                .contains("--header or --no-header");
    }

    @Test
    void aSpaceAfterEachCommaIsNoPartOfTheKey() {
        JsonNode report = analyze("id, city\n" + rows("N, CITY"), "-k", "city");

        assertThat(Run.hotKeys(report)).containsEntry("Lima", 240L);
        assertThat(guesses(report)).contains("--delimiter ,");
    }

    @Test
    void theWholeLineMayBeTheKey() {
        assertThat(Run.report("columns", write("b.csv", "product name\n" + rows("Phone N")))
                        .get("columns"))
                .hasSize(1);
        assertThat(refusal(rows("CITY N"), "-k", 1)).contains("the whole line", "--delimiter ' '");
        assertThat(analyze(rows("CITY N"), "-k", 1, "--delimiter", "\\x01", "--no-header")
                        .get("distinctKeys")
                        .asInt())
                .isEqualTo(400);
    }

    @Test
    void strayQuotesSwallowNoRowsAndACommentStaysOne() {
        String stray = "id,size,city\n" + rows("N,x,CITY") + "1,\"5 disk,Lima\n2,x,Lima\n3,7\",Lima\n";
        String comments = "id,comment,city\n" + rows("N,\"Well, so\nred, green, blue\nthat, too\",CITY");

        assertThat(Run.hotKeys(analyze(stray, "-k", "city"))).containsEntry("Lima", 243L);
        assertThat(guesses(analyze(stray, "-k", "city"))).contains("a.csv:402");
        assertThat(analyze(comments, "-k", "city").get("totalRecords").asInt()).isEqualTo(400);
        assertThat(analyze("city\tsaid\n" + rows("CITY\tx") + "Lima\t\"Hello\n" + rows("CITY\tx"), "-k", "city")
                        .get("totalRecords")
                        .asInt())
                .isEqualTo(801);
    }

    @Test
    void aHeaderThatWasSortedAmongTheRowsLosesNone() {
        String sorted = "a,1\nb,2\ncity,n\nd,900\ne,5\n";

        assertThat(Run.hotKeys(analyze(sorted, "-k", "city", "--count", "n"))).containsOnlyKeys("a", "b", "d", "e");
        assertThat(Run.hotKeys(analyze("a,900\ncity,n\nz,1\n", "-k", "city", "--count", "n", "--no-header")))
                .containsOnlyKeys("a", "z");
    }
}
