package io.skewscope.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.luben.zstd.Zstd;
import io.skewscope.InFolder;
import io.skewscope.Run;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;

class BadInputTest extends InFolder {
    private String refusal(Path file, Object... more) {
        return Run.refusal("analyze", file, "-k", "dept", "-r", 2, more);
    }

    @Test
    void aMissingColumnListsTheOthers() {
        assertThat(refusal(write("a.csv", "Title\nid,dpet\n1,a\n2,b\n"))).contains("a.csv:2", "\"dept\"", "id, dpet");
    }

    @Test
    void twoColumnsOfOneNameAreNotGuessedBetween() {
        assertThat(refusal(write("a.csv", "Dept,DEPT\n1,a\n"))).contains("columns 1 and 2");
    }

    @Test
    void twoDelimitersThatFitEquallyAreNotGuessedBetween() {
        assertThat(Run.refusal("analyze", write("a.csv", "1;a;2,5\n2;b;3,5\n"), "-k", 2, "--no-header", "-r", 2))
                .contains("--delimiter");
    }

    @Test
    void theFirstBadRowOfALargeFileIsNamedByItsLine() {
        String rows = "1,\"two\nlines\"\n".repeat(100_000);
        assertThat(refusal(write("a.csv", "id,dept\n" + rows + "short\n" + rows + "again\n")))
                .contains("a.csv:200002:", "short", "--skip-bad-rows");
    }

    @Test
    void anUnclosedQuoteSwallowsNoRows() {
        Path file = write("a.csv", "id,dept\n1,a\n2,\"b\n3,c\n4,\"d\"\n5,e\n");
        assertThat(refusal(file)).contains("a.csv:3", "quote");
        JsonNode report = Run.report("analyze", file, "-k", "dept", "-r", 2, "--skip-bad-rows");
        assertThat(Run.hotKeys(report)).containsOnlyKeys("a", "c", "d", "e");
        assertThat(report.get("skippedRows").asInt()).isEqualTo(1);
    }

    @Test
    void aCutFileIsNoSmallerResult() throws IOException {
        byte[] orders = Files.readAllBytes(Path.of(Run.ORDERS));
        for (byte[] packed : List.of(gzip(orders), Zstd.compress(orders))) {
            for (int kept : List.of(12, packed.length / 2, packed.length - 3)) {
                assertThat(Run.refusal(
                                "analyze",
                                write("cut", Arrays.copyOf(packed, kept)),
                                "-k",
                                "city",
                                "-r",
                                2,
                                "--skip-bad-rows"))
                        .contains("cut:");
            }
        }
    }

    @Test
    void aRecordMayTakeUpToTheLimit() {
        String most = "1," + "x".repeat((32 << 20) - 2);
        assertThat(Run.report("analyze", write("a.csv", "dept,text\n" + most + "\n2,y\n"), "-k", "dept", "-r", 2)
                        .get("totalRecords")
                        .asInt())
                .isEqualTo(2);
        assertThat(refusal(write("a.csv", "dept,text\n1,a\n" + most + "xxx\n"))).contains("a.csv:3", "32 MiB");
    }

    @Test
    void keysThatAreNotUtf8AreNamed() {
        assertThat(Run.of(
                                "analyze",
                                write("a.csv", "id,dept\n1,ok\n2,Zürich\n".getBytes(ISO_8859_1)),
                                "-k",
                                "dept",
                                "-r",
                                2)
                        .succeeded()
                        .err())
                .contains("a.csv:3", "Z\\xfcrich", "--encoding");
        assertThat(refusal(write("b.csv", "id,dept\n1,a\n".getBytes(StandardCharsets.UTF_16LE))))
                .contains("--encoding UTF-16LE");
    }

    @Test
    void filesWithoutRecordsOrOfOtherKindsAreRefused() throws IOException {
        assertThat(refusal(write("empty.csv", ""))).contains("empty.csv", "no rows");
        assertThat(refusal(write("header.csv", "id,dept\n"))).contains("no records");
        ByteArrayOutputStream book = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(book)) {
            zip.putNextEntry(new ZipEntry("[Content_Types].xml"));
        }
        assertThat(refusal(write("book.xlsx", book.toByteArray()))).contains("Excel");
        assertThat(refusal(write("deep.jsonl", "{\"x\":" + "[".repeat(100_000))))
                .contains("deep.jsonl:1");
    }

    @Test
    void countsMustBeWholeAndWithinTheLimit() {
        assertThat(refusal(write("a.csv", "dept,n\na,-1\n"), "--count", "n")).contains("a.csv:2", "\"-1\"");
        assertThat(refusal(write("a.csv", "dept,n\na,900000000000000\nb,900000000000000\n"), "--count", "n"))
                .contains("10^15");
    }

    @Test
    void aReportNeverReplacesItsInput() {
        Path file = write("a.csv", "id,dept\n1,a\n");
        assertThat(refusal(file, "-o", folder.resolve("./a.csv"))).contains("is an input");
        assertThat(file).hasContent("id,dept\n1,a\n");
    }

    @Test
    void aMistypedCommandOrOptionGetsASuggestion() {
        assertThat(Run.refusal("analyse")).contains("Did you mean analyze?");
        assertThat(refusal(Path.of(Run.ORDERS), "--slot", 3)).contains("Did you mean --slots?");
        assertThat(Run.refusal("analyze", Run.ORDERS, "-k", "city", "-r", 2_000_000_000))
                .contains("1,000,000");
    }

    @Test
    void aNullIsNoHadoopNumber() {
        List<Object> command = List.of(
                "analyze",
                write("ids.jsonl", "{\"k\":1}\n{\"k\":null}\n{\"k\":\"x\"}\n"),
                "-k",
                "k",
                "--key-type",
                "long",
                "-r",
                2);
        assertThat(Run.refusal(command)).contains("ids.jsonl:2", "null", "--key-type", "--skip-bad-rows");
        assertThat(Run.report(command, "--skip-bad-rows").get("totalRecords").asLong())
                .isEqualTo(1);
    }
}
