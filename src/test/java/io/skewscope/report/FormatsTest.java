package io.skewscope.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.skewscope.InFolder;
import io.skewscope.RealJob;
import io.skewscope.Run;
import io.skewscope.base.text.Printable;
import io.skewscope.cli.Skewscope;
import io.skewscope.cli.terminal.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FormatsTest extends InFolder {
    private static final String NASTY = "=研发\033[2J</title><b id=\"x\">" + "部".repeat(60);

    private List<List<Object>> commands() throws IOException {
        List<Object> data = citiesWithHot(NASTY);
        return List.of(
                List.of("analyze", data, "-r", 200, "--slots", 30),
                List.of("analyze", data, "-r", 9, "--partitioner", "total-order"),
                List.of("analyze", data, "-r", 20, "--partitioner", "spark-sql", "--value-bytes", 100),
                List.of("analyze", data, "-r", 0),
                List.of("columns", data),
                List.of("analyze", data, "-r", 1),
                List.of("counters", new RealJob("retry").jhist(), "--data", Run.ORDERS, "-k", "city"),
                List.of("counters", new RealJob("failed").jhist()),
                List.of("counters", new RealJob("skewed").file("client-console.log")),
                List.of("counters", Run.TRUTH.resolve("spark/plain")),
                List.of("survey", "sample-data/runs", Run.TRUTH.resolve("jobs")),
                List.of("counters", Run.TRUTH.resolve("tez/timeline")),
                List.of("counters", Run.TRUTH.resolve("pastes/ui-summary.tsv")),
                List.of("tune", data, "--slots", 500),
                List.of("tune", "--shuffle-bytes", "2GB", "--calibrate", new RealJob("skewed").jhist()),
                List.of("fix", data, "-r", 10, "--operation", "inner-join", "--maps", 5),
                List.of("fix", data, "-r", 10));
    }

    @Test
    void textFitsOneScreenAndEscapesKeys() throws IOException {
        for (List<Object> command : commands()) {
            String text = Run.of(command).succeeded().out();
            assertThat(text.lines())
                    .as(text)
                    .hasSizeLessThanOrEqualTo(24)
                    .allMatch(line -> line.contains("skewscope ") || Printable.width(line) <= 80);
            assertThat(text).doesNotContain("\033");
        }
    }

    @Test
    void pagesEscapeKeysAndLoadNothing() throws IOException {
        for (List<Object> command : commands()) {
            assertThat(Run.of(command, "--format", "html").succeeded().out())
                    .doesNotContain("<b id", "<script", "src=", "NaN", "Infinity")
                    .endsWith("</html>\n");
        }
    }

    @Test
    void chineseKeysStayAligned() {
        List<String> rows = Run.of("analyze", counted(Map.of("研发部门", 7, "sales", 5)), "-r", 1, "--top", 2)
                .out()
                .lines()
                .filter(line -> line.startsWith("\""))
                .toList();
        assertThat(rows.stream().map(row -> Printable.width(row.substring(0, row.indexOf('█')))))
                .hasSize(2)
                .containsOnly(21);
    }

    @Test
    void noKeyBecomesAFormula() throws IOException {
        String csv = Run.of("locate", "-r", 2, "--format", "csv", "--", "=1+1", " @x", "-5", "-5+x", "a;=b")
                .succeeded()
                .out();
        try (CSVParser rows = CSVParser.parse(csv, CSVFormat.RFC4180)) {
            assertThat(rows.stream().map(row -> row.get(0)))
                    .containsExactly("key", "'=1+1", "' @x", "-5", "'-5+x", "a;=b");
        }
        assertThat(csv).contains("\"a;=b\"");
    }

    @Test
    void aRunsCsvIsATableThatCountersReads() throws IOException {
        Path table = folder.resolve("run.csv");
        Run.of("counters", new RealJob("waves").jhist(), "-o", table).succeeded();
        assertThat(Run.report("counters", table).get("partitions"))
                .isEqualTo(Run.report("counters", new RealJob("waves").jhist()).get("partitions"));
    }

    @Test
    void aSuggestedCommandCanBePasted() throws Exception {
        Path file = write(
                "my 'orders' $x.csv",
                Files.readString(Path.of(Run.ORDERS))
                        .replaceFirst("city", "the city")
                        .replace(',', '\t'));
        List<Object> command = List.of(
                "analyze",
                file,
                "-k",
                "the city",
                "-r",
                6,
                "--delimiter",
                "\t",
                "--null=-1",
                "--scale",
                5000,
                "--top",
                3);
        for (int step = 0; step < 2; step++) {
            String next = Run.report(command, step == 0 ? List.of() : List.of("--operation", "aggregate"))
                    .get("next")
                    .asText()
                    .replace("skewscope-fix", folder.toString());
            command = List.of((Object[])
                    Run.process(new ProcessBuilder("bash", "-c", "skewscope() { printf '%s\\0' \"$@\"; }; " + next))
                            .out()
                            .split("\0", 0));
            assertThat(command).startsWith("fix", file.toString()).contains("the city", "\t");
        }
        Run.of(command).succeeded();
        assertThat(folder.resolve("driver.txt")).exists();
    }

    @Test
    void colourIsOnlyForATerminal() {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Skewscope.run(
                new String[] {"analyze", Run.ORDERS, "-k", "city", "-r", "6"},
                new Terminal(InputStream.nullInputStream(), out, out, Set.of(Terminal.Trait.COLOUR)));
        assertThat(out.toString(UTF_8)).startsWith("\033[1;31mSKEWED\033[0m");
    }

    @ParameterizedTest
    @ValueSource(strings = {"columns", "analyze", "counters", "survey", "tune", "fix", "check", "locate", "profile"})
    void helpEndsWithExamplesAndEveryOptionIsInTheReference(String command) throws IOException {
        String help = Run.of(command, "--help").succeeded().out();
        assertThat(help.substring(help.lastIndexOf("Examples:"))).contains("  skewscope " + command + " ");
        assertThat(Files.readString(Path.of("docs/reference.md")))
                .contains(Pattern.compile("--[a-z][a-z-]+")
                        .matcher(help.replaceAll("-\\s*\\n\\s+", "-"))
                        .results()
                        .map(MatchResult::group)
                        .toList());
    }
}
