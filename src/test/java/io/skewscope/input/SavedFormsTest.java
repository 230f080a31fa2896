package io.skewscope.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.luben.zstd.Zstd;
import io.skewscope.InFolder;
import io.skewscope.Run;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A file as users really save it gives the same keys as a clean one. */
class SavedFormsTest extends InFolder {
    private static final String CLEAN = "id,dept,pay\n1,研发,12\n2,研发,15\n3,Zürich,9\n";
    private static final Map<String, Long> KEYS = Map.of("研发", 2L, "Zürich", 1L);

    static Stream<Arguments> forms() throws IOException {
        ByteArrayOutputStream bzip2 = new ByteArrayOutputStream();
        try (OutputStream out = new BZip2CompressorOutputStream(bzip2)) {
            out.write(CLEAN.getBytes(UTF_8));
        }
        Stream<Arguments> texts = Stream.of(
                        CLEAN,
                        "\ufeff" + CLEAN.replace("\n", "\r\n"),
                        CLEAN.replace('\n', '\r'),
                        CLEAN.strip(),
                        CLEAN.replace(',', ';').replace("12", "12,50"),
                        CLEAN.replace(',', '|'),
                        CLEAN.replace(',', '\t'),
                        CLEAN.replace(',', '\1'),
                        "sep=;\n" + CLEAN.replace(',', ';'),
                        "Staff, by dept\n\n" + CLEAN,
                        "dept,,\n,,\n" + CLEAN,
                        "\n\n" + CLEAN.replace("\n", "\n\n,,\n  \n"),
                        CLEAN.replace("dept", " DEPT "),
                        CLEAN.replace("12", "5\" pipe"),
                        CLEAN.replace("12", "\"5\" pipe"),
                        CLEAN.replace("12", "\"a\n4,b,\"\"c\"\"\""),
                        CLEAN.replaceAll("([^,\n]+)", "\"$1\""),
                        CLEAN + "id,dept,pay\n",
                        "{\"dept\":\"研发\"}\n\n{\"x\":[1,{\"dept\":2}],\"Dept\":\"\\u7814发\"}\r\n{\"dept\":\"Zürich\"}")
                .map(text -> Arguments.of(text.getBytes(UTF_8), List.of()));
        return Stream.concat(
                texts,
                Stream.of(
                        Arguments.of(CLEAN.getBytes(StandardCharsets.UTF_16), List.of()),
                        Arguments.of(CLEAN.getBytes(Charset.forName("GBK")), List.of("--encoding", "GBK")),
                        Arguments.of(gzip(CLEAN.getBytes(UTF_8)), List.of()),
                        Arguments.of(bzip2.toByteArray(), List.of()),
                        Arguments.of(Zstd.compress(CLEAN.getBytes(UTF_8)), List.of()),
                        Arguments.of(CLEAN.replace(",", "::").getBytes(UTF_8), List.of("--delimiter", "::"))));
    }

    @ParameterizedTest
    @MethodSource("forms")
    void readsAsTheCleanFileFromAPathAndFromStdin(byte[] content, List<String> options) {
        assertThat(Run.hotKeys(Run.report("analyze", write("staff", content), "-k", "dept", "-r", 3, options)))
                .isEqualTo(KEYS);
        assertThat(Run.hotKeys(
                        Run.withStdin(content, "analyze", "-", "-k", "dept", "-r", 3, "--format", "json", options)
                                .succeeded()
                                .json()))
                .isEqualTo(KEYS);
    }

    @Test
    void rowsThatAreNotRecordsAreCounted() {
        JsonNode report = Run.report(
                "analyze", write("a.csv", "Title\n" + CLEAN + "\n,,\n4\n"), "-k", "dept", "-r", 2, "--skip-bad-rows");
        assertThat(Stream.of("totalRecords", "titleRows", "emptyRows", "skippedRows")
                        .map(field -> report.get(field).asInt()))
                .containsExactly(3, 1, 2, 1);
    }

    @Test
    void inOneColumnABlankLineIsAKeyAndACommaIsText() {
        assertThat(Run.hotKeys(Run.report(
                        "analyze", write("a.csv", "city\nWashington, DC\n\n\nLima\n"), "-k", "city", "-r", 2)))
                .isEqualTo(Map.of("Washington, DC", 1L, "", 2L, "Lima", 1L));
    }

    @Test
    void foldersAndGlobsSkipHiddenFiles() {
        write("out/day=1/part-0.csv", CLEAN);
        write("out/day=2/part-0.csv.gz", gzip("pay;dept\n1;研发\n".getBytes(UTF_8)));
        write("out/day=2/part-1.csv", "");
        write("out/_SUCCESS", "{}");
        write("out/day=1/.part-0.csv.crc", "crc\0");
        for (String path : List.of("out", "out/*/part-*", "out/day=[12]", "out/**")) {
            assertThat(Run.hotKeys(Run.report("analyze", folder + "/" + path, "-k", "dept", "-r", 2)))
                    .as(path)
                    .isEqualTo(Map.of("研发", 3L, "Zürich", 1L));
        }
    }

    @Test
    void hivesOutputHasNoHeader() {
        assertThat(Run.hotKeys(Run.report("analyze", write("000000_0", "1\1a\n2\1b\n"), "-k", 2, "-r", 2)))
                .isEqualTo(Map.of("a", 1L, "b", 1L));
    }

    @Test
    void aFieldOutsideAsciiIsFoundInADocumentsList() {
        Path file =
                write("doc.json", "{\"città\":\"x\",\"rows\":[{\"città\":\"a\"},{\"città\":\"a\"},{\"città\":\"b\"}]}");
        assertThat(Run.hotKeys(Run.report("analyze", file, "-k", "città", "-r", 2)))
                .isEqualTo(Map.of("a", 2L, "b", 1L));
    }

    @Test
    void jsonNullsStayNullUntilAnEngineIsChosen() {
        Path file = write("a.jsonl", "{\"u\":{\"id\":null}}\n{\"u\":{\"id\":\"\"}}\n{\"u\":null}\n{}\n");
        assertThat(Run.refusal("analyze", file, "-k", "u.id", "-r", 2)).contains("a.jsonl:4", "--missing-as-null");
        assertThat(Run.hotKeys(Run.report("analyze", file, "-k", "u.id", "-r", 2, "--missing-as-null")))
                .isEqualTo(Map.of("", 4L));
        assertThat(Run.hotKeys(Run.report(
                        "analyze", file, "-k", "u.id", "-r", 2, "--missing-as-null", "--partitioner", "hive-v2")))
                .isEqualTo(Map.of("NULL", 3L, "", 1L));
    }

    @Test
    void aTotalRowStopsAndASpaceAfterEachDelimiterIsDropped() {
        assertThat(Run.of(
                                "analyze",
                                write("a.csv", "city,n\nLima,7\nOslo,3\nGrand Total,10\n"),
                                "-k",
                                "city",
                                "--count",
                                "n",
                                "-r",
                                2)
                        .err())
                .contains("\"Grand Total\"", "--keep-totals");
        assertThat(Run.hotKeys(Run.report("analyze", write("b.csv", CLEAN.replace(",", ", ")), "-k", "dept", "-r", 2)))
                .isEqualTo(KEYS);
        assertThat(Run.hotKeys(
                        Run.report("analyze", folder.resolve("b.csv"), "-k", "dept", "-r", 2, "--delimiter", ", ")))
                .isEqualTo(KEYS);
    }

    @Test
    void aPatternTakesTheKeyFromAColumn() {
        Path file = write("a.csv", "ts,x\n2024-05-01 10:15,1\n2024-05-01 10:45,1\n2024-05-01 11:00,1\n");
        assertThat(Run.hotKeys(Run.report("analyze", file, "-k", "ts", "--key-pattern", " (\\d\\d):", "-r", 2)))
                .isEqualTo(Map.of("10", 2L, "11", 1L));
    }
}
