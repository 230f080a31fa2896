package io.skewscope.engine;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skewscope.InFolder;
import io.skewscope.Run;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.reflect.ConstructorUtils;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Passes the SQL that {@code --emit} writes for Hive through Hive's own parser. */
class HiveSyntaxIT extends InFolder {
    /** Hive's own driver also reads a statement in upper case, and needs a whole session to allow quoted names. */
    private static void parse(String statement) throws Exception {
        URL[] jars = FileUtils.toURLs(
                new File("target/test-jars").listFiles(jar -> jar.getName().matches("(hive|antlr|guava).*")));
        try (URLClassLoader hive = new URLClassLoader(jars, HiveSyntaxIT.class.getClassLoader())) {
            Object text = ConstructorUtils.invokeConstructor(
                    hive.loadClass("org.antlr.runtime.ANTLRStringStream"), statement.toUpperCase(Locale.ROOT));
            Object lexer = ConstructorUtils.invokeConstructor(
                    hive.loadClass("org.apache.hadoop.hive.ql.parse.HiveLexer"), text);
            MethodUtils.invokeMethod(lexer, "setHiveConf", new Configuration());
            Object tokens =
                    ConstructorUtils.invokeConstructor(hive.loadClass("org.antlr.runtime.CommonTokenStream"), lexer);
            Object parser = ConstructorUtils.invokeConstructor(
                    hive.loadClass("org.apache.hadoop.hive.ql.parse.HiveParser"), tokens);
            MethodUtils.invokeMethod(
                    parser,
                    "setTreeAdaptor",
                    hive.loadClass("org.apache.hadoop.hive.ql.parse.ParseDriver")
                            .getField("adaptor")
                            .get(null));
            MethodUtils.invokeMethod(parser, "statement");
            assertThat(MethodUtils.invokeMethod(parser, "getNumberOfSyntaxErrors"))
                    .as(statement)
                    .isEqualTo(0);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "salt,inner-join",
        "salt,count-distinct",
        "spread-nulls,outer-join",
        "map-join,inner-join",
        "isolate,inner-join",
        "isolate,window"
    })
    void hiveParsesEveryRemedy(String remedy, String operation) throws Exception {
        String rows = IntStream.range(0, 1000)
                .mapToObj(at -> (at % 3 == 0 ? "it's" : at % 3 == 1 ? "\\N" : "c" + at % 7) + "," + at)
                .collect(joining("\n", "the city,a;b\n", "\n"));
        Run.of(
                        "fix",
                        write("a.csv", rows),
                        "-k",
                        "the city",
                        "--delimiter",
                        ",",
                        "--value",
                        "a;b",
                        "--partitioner",
                        "hive-v2",
                        "-r",
                        6,
                        "--total-records",
                        "100M",
                        "--operation",
                        operation,
                        operation.endsWith("join")
                                ? List.of("--other-side", write("b.csv", "the city,a;b\nit's,1\n"))
                                : List.of(),
                        "--remedy",
                        remedy,
                        "--emit",
                        folder.resolve("fix"))
                .succeeded();
        String script = Files.readString(folder.resolve("fix/remedy.sql"));
        assertThat(script).doesNotContain("IDENTIFIER");
        List<String> queries = Stream.of(script.split(";\n"))
                .filter(statement -> statement.contains("SELECT"))
                .toList();
        assertThat(queries).hasSize(1);
        parse(queries.get(0));
    }

    @Test
    void theParserRefusesWhatOnlySparkKnows() {
        assertThatThrownBy(() -> parse("SELECT struct(l.*) AS IDENTIFIER('a') FROM t l"))
                .hasMessageContaining("but was: 1");
    }
}
