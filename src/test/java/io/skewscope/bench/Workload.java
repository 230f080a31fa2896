package io.skewscope.bench;

import static java.util.stream.Collectors.joining;

import io.skewscope.Run;
import io.skewscope.spark.RealSpark;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;

/**
 * TPC-H or TPC-DS: its generated tables, and the queries of Spark's own tests.
 *
 * @param suite "tpch" or "tpcds"
 * @param isHot whether hot keys are put in, and every join is shuffled as on tables too large to broadcast
 */
public record Workload(String suite, double scale, boolean isHot, Path root) {
    private static final Path JARS = Path.of("target/test-jars").toAbsolutePath();

    /** The percentage of its rows in which each of these columns becomes 1. */
    private static final Map<String, Integer> HOT = Map.of(
            "l_suppkey", 35, "o_custkey", 45, "ss_customer_sk", 40, "cs_bill_customer_sk", 40, "ws_bill_addr_sk", 40);

    private static final String AS_IF_LARGE = """
        SET spark.sql.autoBroadcastJoinThreshold=-1;
        SET spark.sql.shuffle.partitions=24;
        SET spark.sql.adaptive.coalescePartitions.enabled=false;
        """;

    public String name() {
        return suite + (isHot ? "-hot" : "-plain");
    }

    private Path text() {
        return root.resolve(suite + "-" + scale);
    }

    private Path tables() {
        return text().resolve(isHot ? "hot" : "plain");
    }

    private static List<Path> list(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.sorted().toList();
        }
    }

    /** Writes the tables as Parquet, unless an earlier run did. */
    public void generate() throws Exception {
        if (!Files.exists(text())) {
            Path made = Files.createTempDirectory(Files.createDirectories(root), suite);
            Run.process(new ProcessBuilder(Run.words(
                            Path.of(System.getProperty("java.home"), "bin", "java"),
                            "-cp",
                            Stream.of(suite + ".jar", "tpch.jar", "tpcds.jar", "guava.jar")
                                    .distinct()
                                    .map(jar -> JARS.resolve(jar).toString())
                                    .collect(joining(File.pathSeparator)),
                            "src/test/resources/tpc/Generator.java",
                            suite,
                            scale,
                            made)))
                    .succeeded();
            Files.move(made, text());
        }
        if (!Files.exists(tables())) {
            Path made = Files.createTempDirectory(text(), "tables");
            try (RealSpark spark = new RealSpark(root)) {
                for (Path schema : list(text())) {
                    if (schema.toString().endsWith(".schema")) {
                        convert(FilenameUtils.getBaseName(schema.toString()), Files.readString(schema), made, spark);
                    }
                }
            }
            Files.move(made, tables());
        }
    }

    private void convert(String table, String schema, Path into, RealSpark spark) throws IOException {
        Path rows = text().resolve(table + ".rows");
        spark.sql("CREATE OR REPLACE TEMPORARY VIEW source (%s) USING csv OPTIONS (path '%s', sep '|')"
                .formatted(schema, rows));
        String columns = Stream.of(schema.split(", "))
                .map(column -> column.substring(0, column.indexOf(' ')))
                .map(name -> isHot && HOT.containsKey(name)
                        ? "IF(pmod(hash('%s', *), 100) < %d, 1L, %1$s) AS %1$s".formatted(name, HOT.get(name))
                        : name)
                .collect(joining(", "));
        spark.sql("INSERT OVERWRITE DIRECTORY '%s' USING parquet SELECT /*+ REPARTITION(%d) */ %s FROM source"
                .formatted(into.resolve(table), Files.size(rows) < 100_000 ? 1 : 8, columns));
    }

    /** Returns the names of the suite's queries, such as "q14a", in their order. */
    public List<String> queries() throws IOException {
        try (FileSystem jar = FileSystems.newFileSystem(JARS.resolve("spark-sql-tests.jar"))) {
            return list(jar.getPath(suite)).stream()
                    .map(file -> FilenameUtils.getBaseName(file.toString()))
                    .sorted(Comparator.comparingInt(name -> Integer.parseInt(name.replaceAll("\\D", ""))))
                    .toList();
        }
    }

    /** Returns a file of SQL with the settings, the views that the query needs, and the query. */
    public String script(String name) throws IOException {
        String query;
        try (FileSystem jar = FileSystems.newFileSystem(JARS.resolve("spark-sql-tests.jar"))) {
            query = Files.readString(jar.getPath(suite, name + ".sql"))
                    .replaceAll("(?m)^--.*", "")
                    // The generator has this column under its later name.
                    .replaceAll("c_last_review_date\\b", "c_last_review_date_sk")
                    .strip();
        }
        return "SET spark.sql.files.minPartitionNum=8;\nSET spark.sql.ansi.enabled=false;\n"
                + (isHot ? AS_IF_LARGE : "")
                + list(tables()).stream()
                        .filter(table -> Pattern.compile("(?i)\\b" + table.getFileName() + "\\b")
                                .matcher(query)
                                .find())
                        .map(table -> "CREATE TEMPORARY VIEW %s USING parquet OPTIONS (path '%s');\n"
                                .formatted(table.getFileName(), table))
                        .collect(joining())
                + query;
    }
}
