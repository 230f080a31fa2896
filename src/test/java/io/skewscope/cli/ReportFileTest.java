package io.skewscope.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewscope.InFolder;
import io.skewscope.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code -o} may replace. */
class ReportFileTest extends InFolder {
    private static final List<String> ORDERS = List.of(Run.ORDERS, "-k", "city");

    static Stream<Arguments> reports() {
        return Stream.of(
                        List.of("analyze", ORDERS, "-r", 6),
                        List.of("analyze", ORDERS, "-r", 1),
                        List.of("analyze", ORDERS, "-r", 0),
                        List.of("tune", ORDERS, "--slots", 4),
                        List.of("fix", ORDERS, "-r", 6),
                        List.of("check", ORDERS, "-r", 6),
                        List.of("locate", "Lagos", "-r", 6),
                        List.of("survey", "sample-data"))
                .flatMap(command -> Stream.of("txt", "json", "csv").map(ending -> Arguments.of(command, ending)));
    }

    @ParameterizedTest
    @MethodSource("reports")
    void anEarlierReportIsReplacedAndKeepsItsMode(List<Object> command, String ending) throws IOException {
        Path report = folder.resolve("report." + ending);
        Run.of(command, "-o", report).succeeded();
        Files.setPosixFilePermissions(report, PosixFilePermissions.fromString("rw-------"));
        for (int again = 0; again < 2; again++) {
            Run.of("analyze", ORDERS, "-r", 3, "--format", "html", "-o", report).succeeded();
        }
        assertThat(report).content().startsWith("<!DOCTYPE html>");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(report)))
                .isEqualTo("rw-------");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "FIX the join\n",
                "key,hash\na,1\n",
                "{\n  \"schemaVersion\": 1,\n  \"id\": \"mod\"\n}\n",
                "<!DOCTYPE html>\n<p>Ours",
                "PAR1"
            })
    void anyOtherFileNeedsForce(String content) {
        Path own = write("own", content);
        assertThat(Run.refusal("analyze", ORDERS, "-r", 3, "-o", own)).contains(own.toString(), "--force");
        assertThat(own).hasContent(content);
        Run.of("analyze", ORDERS, "-r", 3, "-o", own, "--force").succeeded();
        assertThat(own).content().startsWith("SKEWED");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aPlaceThatCannotBeWrittenIsFoundBeforeTheInputIsOpened() {
        assertThat(Run.refusal(
                        "analyze", folder.resolve("absent.csv"), "-k", "city", "-r", 3, "-o", "/proc/report.txt"))
                .contains("can't be written");
    }
}
