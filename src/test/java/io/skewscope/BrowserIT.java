package io.skewscope;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Lays the pages out in headless Chromium, and measures what it drew. */
class BrowserIT extends InFolder {
    private static final String MARKUP = "</title></svg><img id=injected src=x>";

    /** Shows the page in a frame of that width, and reports on it. */
    private static final String FRAME = """
            <!DOCTYPE html><iframe src="page.html" style="width:WIDTHpx;height:900px;border:0" onload="measure(this)"></iframe><pre id="found"></pre>
            <script>function measure(frame) {
              const page = frame.contentDocument, width = page.documentElement.clientWidth;
              const boxes = selector => [...page.querySelectorAll(selector)].map(shape => shape.getBoundingClientRect());
              const tallest = Math.max(0, ...boxes('.chart rect.hot').filter(box => box.width >= 1).map(box => box.height));
              document.getElementById('found').textContent = JSON.stringify({
                charts: boxes('svg.chart').filter(box => box.width > 200 && box.height > 40).length,
                scrollsSideways: page.documentElement.scrollWidth > width,
                cutLabels: boxes('.chart text').filter(box => box.left < 0 || box.right > width).length,
                injected: page.getElementById('injected') !== null, tallestHotBar: tallest,
                hovers: page.querySelectorAll('.chart title').length,
                paper: frame.contentWindow.getComputedStyle(page.body).backgroundColor});
            }</script>
            """;

    private static String chromium;

    @BeforeAll
    static void findChromium() {
        chromium = Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
                .map(bin -> new File(bin, "chromium"))
                .filter(File::canExecute)
                .map(File::getPath)
                .findFirst()
                .orElse(null);
        Assumptions.assumeTrue(
                chromium != null || System.getenv("CI") != null,
                "chromium is not on the PATH, so the pages are not tested in a browser");
        assertThat(chromium).as("chromium, which CI must have").isNotNull();
    }

    private JsonNode measure(int width, String... flags) throws Exception {
        Path frame = write("frame.html", FRAME.replace("WIDTH", Integer.toString(width)));
        String dom = Run.process(new ProcessBuilder(Run.words(
                        chromium,
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--allow-file-access-from-files",
                        "--user-data-dir=" + Files.createTempDirectory(folder, "profile"),
                        System.getProperty("user.name").equals("root") ? List.of("--no-sandbox") : List.of(),
                        flags,
                        "--dump-dom",
                        frame.toUri())))
                .succeeded()
                .out();
        return Run.MAPPER.readTree(
                dom.substring(dom.indexOf("id=\"found\">") + "id=\"found\">".length(), dom.indexOf("</pre>")));
    }

    @ParameterizedTest
    @CsvSource({
        "analyze -r 10, 2",
        "analyze -r 100000 --slots 500, 2",
        "tune --slots 20, 1",
        "fix -r 10 --operation aggregate, 3",
        "counters, 3",
        "columns, 1"
    })
    void aPageFitsAPhoneAndADeskInLightAndDark(String command, int charts) throws Exception {
        Path page = folder.resolve("page.html");
        Run.process(Run.jar(
                        List.of(),
                        command.split(" ", -1),
                        command.equals("counters") ? new RealJob("retry").jhist() : citiesWithHot(MARKUP),
                        "-o",
                        page))
                .succeeded();
        assertThat(Files.size(page)).isLessThan(2_000_000);
        JsonNode phone = measure(375);
        JsonNode desk = measure(1200, "--blink-settings=preferredColorScheme=0");
        for (JsonNode found : List.of(phone, desk)) {
            assertThat(found.get("charts").asInt()).isEqualTo(charts);
            assertThat(found.get("hovers").asInt()).isGreaterThan(5);
            assertThat(List.of(
                            found.get("scrollsSideways").asBoolean(),
                            found.get("injected").asBoolean(),
                            found.get("cutLabels").asInt() > 0))
                    .as("%s", found)
                    .containsOnly(false);
            assertThat(!command.startsWith("analyze")
                            || found.get("tallestHotBar").asDouble() > 150)
                    .as("the outlier shows")
                    .isTrue();
        }
        assertThat(phone.get("paper")).isNotEqualTo(desk.get("paper"));
    }
}
