package io.skewscope.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.InFolder;
import io.skewscope.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/** Scripts read these names. A field may be added to {@code json-shape.txt}; none may leave it or change its type. */
class JsonShapeTest extends InFolder {
    private static final List<Object> ORDERS = List.of(Run.ORDERS, "-k", "city");
    private static final String HISTORY = "sample-data/orders-skewed.jhist";

    @Test
    void everyCommandHasTheFieldsThatAreListed() throws IOException {
        Set<String> fields = new TreeSet<>();
        for (List<Object> arguments : commands()) {
            collect(
                    arguments.get(0) + " ",
                    Run.of(arguments, "--format", "json").json(),
                    fields);
        }
        Path listed = Path.of("src/test/resources/json-shape.txt");
        if (System.getProperty("docs.rewrite") != null) {
            Files.write(listed, fields);
        }
        assertThat(fields).containsExactlyInAnyOrderElementsOf(Files.readAllLines(listed));
    }

    private List<List<Object>> commands() {
        return List.of(
                List.of("analyze", ORDERS, "-r", 4, "--partitioner", "total-order", "--calibrate", HISTORY),
                List.of("analyze", ORDERS, "-r", 8, "--partitioner", "spark-sql", "--rate", "20MB/s"),
                List.of("counters", HISTORY, "--data", ORDERS),
                List.of("counters", Run.TRUTH.resolve("spark/aqe-join")),
                List.of("tune", ORDERS, "--total-records", "100M", "--calibrate", HISTORY),
                List.of("fix", ORDERS, "-r", 6, "--total-records", "100M", "--operation", "aggregate"),
                List.of(
                        "check",
                        "sample-data/orders-null-city.csv",
                        List.of("-k", "city", "-r", 10),
                        List.of("--partitioner", "sample-data/partitioners/NullSaltingPartitioner.java")),
                List.of("counters", "sample-data/spark/join-log.gz", "--data", "sample-data/spark/clicks.csv"),
                List.of("survey", "sample-data/runs", "sample-data/app.log"),
                List.of("columns", Run.ORDERS),
                List.of("fix", ORDERS, "-r", 6, "--operation", "aggregate"),
                List.of("locate", "市场", "-r", 2),
                List.of("profile", ORDERS, "-o", folder.resolve("orders.profile")));
    }

    /** A field that is null in one report and a number in another is listed as both. */
    private static void collect(String path, JsonNode value, Set<String> fields) {
        if (value.isObject()) {
            value.forEachEntry((name, inner) -> collect(path + "." + name, inner, fields));
        } else if (value.isArray()) {
            fields.add(path + " array");
            value.forEach(item -> collect(path + "[]", item, fields));
        } else {
            fields.add(path + " " + value.getNodeType().name().toLowerCase(Locale.ROOT));
        }
    }
}
