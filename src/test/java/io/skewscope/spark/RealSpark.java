package io.skewscope.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.Run;
import io.skewscope.base.text.Shell;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.function.Failable;

/** A real Spark in local mode, from the jars that the build copies. */
public final class RealSpark implements AutoCloseable {
    /** {@code OTHER_SPARK_JARS} runs the tests on another release of Spark. */
    private static final Path JARS = Path.of(System.getenv().getOrDefault("OTHER_SPARK_JARS", "target/spark/jars"))
            .toAbsolutePath();

    private static final List<String> JAVA = Run.words(
            Path.of(System.getProperty("java.home"), "bin", "java"),
            "-XX:TieredStopAtLevel=1",
            "-Xmx1g",
            Stream.of(
                            "java.lang",
                            "java.lang.invoke",
                            "java.nio",
                            "java.net",
                            "java.util",
                            "sun.nio.ch",
                            "sun.util.calendar")
                    .map(name -> "--add-opens=java.base/" + name + "=ALL-UNNAMED")
                    .toList());

    private final Process process;
    private final BufferedReader answers;

    public RealSpark(Path folder, String... settings) throws IOException {
        this(folder, JAVA, settings);
    }

    /** A Spark with the JVM's usual compilers, which starts more slowly and runs as fast as a user's. */
    public static RealSpark fullyCompiled(Path folder, String... settings) throws IOException {
        return new RealSpark(
                folder,
                JAVA.stream().filter(word -> !word.contains("TieredStop")).toList(),
                settings);
    }

    private RealSpark(Path folder, List<String> java, String... settings) throws IOException {
        String classPath = JARS + "/*" + File.pathSeparator
                + Path.of("target/skewscope-spark.jar").toAbsolutePath() + File.pathSeparator
                + SparkShell.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .getPath();
        process = new ProcessBuilder(Run.words(java, "-cp", classPath, SparkShell.class.getName(), settings))
                .directory(folder.toFile())
                .redirectError(folder.resolve("spark.log").toFile())
                .start();
        answers = process.inputReader(UTF_8);
    }

    /** A {@code SPARK_HOME} whose launcher, unlike a distribution's, only starts Spark's own {@code SparkSubmit}. */
    public static Path home(Path folder) throws IOException {
        if (Files.exists(folder)) {
            return folder;
        }
        Path submit = Files.createDirectories(folder.resolve("bin")).resolve("spark-submit");
        Files.writeString(
                submit,
                "#!/bin/sh\nSPARK_LOCAL_IP=127.0.0.1 exec "
                        + Shell.command(Run.words(JAVA, "-cp", JARS + "/*", "org.apache.spark.deploy.SparkSubmit"))
                        + " \"$@\"\n");
        assertThat(submit.toFile().setExecutable(true)).isTrue();
        // Executors of a local cluster look for these.
        Files.createSymbolicLink(folder.resolve("jars"), JARS);
        Files.createFile(folder.resolve("RELEASE"));
        return folder;
    }

    public static Process historyServer(Path logs) throws IOException {
        ProcessBuilder server = new ProcessBuilder(Run.words(
                JAVA,
                "-Dspark.history.fs.logDirectory=" + logs.toUri(),
                "-Dspark.history.ui.port=0",
                "-cp",
                JARS + "/*",
                "org.apache.spark.deploy.history.HistoryServer"));
        server.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
        return server.redirectErrorStream(true)
                .redirectOutput(logs.resolveSibling("history.log").toFile())
                .start();
    }

    public JsonNode sql(String statement) {
        String answer = Failable.get(() -> {
            process.getOutputStream()
                    .write((Base64.getEncoder().encodeToString(statement.getBytes(UTF_8)) + "\n").getBytes(UTF_8));
            process.getOutputStream().flush();
            return answers.readLine();
        });
        assertThat(answer).as(statement).startsWith("[");
        return Failable.get(() -> Run.MAPPER.readTree(answer));
    }

    /** The records that each task read from a shuffle, in the last statement's stage with the heaviest task. */
    public List<Long> loads() {
        return sql(SparkShell.LOADS).valueStream().map(JsonNode::asLong).toList();
    }

    /** A JVM with Spark's jars, and with the classes of its working folder. */
    public static ProcessBuilder java(Path folder, Object... arguments) {
        ProcessBuilder java =
                new ProcessBuilder(Run.words(JAVA, "-cp", JARS + "/*" + File.pathSeparator + ".", arguments));
        java.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
        return java.directory(folder.toFile());
    }

    /** Runs all statements but the last, which it returns. */
    public String setUp(String script) {
        List<String> statements = List.of(script.split(";\n"));
        statements.subList(0, statements.size() - 1).forEach(this::sql);
        return statements.get(statements.size() - 1);
    }

    @Override
    public void close() throws IOException {
        process.getOutputStream().close();
        process.onExit().join();
    }
}
