package io.skewscope.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.InFolder;
import io.skewscope.Run;
import java.util.List;
import org.junit.jupiter.api.Test;

class OptionsTest extends InFolder {
    private static final List<Object> ORDERS = List.of(Run.ORDERS, "-k", "city");

    @Test
    void anOptionOfAnotherCommandIsAnError() {
        assertThat(Run.refusal("check", ORDERS, "-r", 4, "--slots", 2)).contains("there is no option \"--slots\"");
        assertThat(Run.refusal("locate", "a", "-r", 2, "--max-imbalance", 2))
                .contains("there is no option \"--max-imbalance\"");
    }

    @Test
    void propertiesAreFilledInAsHadoopDoes() {
        JsonNode report = Run.report("analyze", ORDERS, "-D", "width=7", "-D", "mapred.reduce.tasks=${width}");
        assertThat(report.get("reducers").asInt()).isEqualTo(7);
        assertThat(report.get("warnings")).isEmpty();
    }

    @Test
    void readingAHistorySetsNoPropertyOfTheJvm() {
        Run.report("counters", "sample-data/orders-skewed.jhist");
        assertThat(System.getProperties().stringPropertyNames()).noneMatch(name -> name.startsWith("org.apache.avro"));
    }

    @Test
    void aTextThatLooksLikeAPlaceholderStaysText() {
        assertThat(Run.refusal("analyze", write("100%s.csv", "a,b\n1,2\n"), "-k", "%n", "-r", 2))
                .contains("100%s.csv", "\"%n\"");
    }
}
