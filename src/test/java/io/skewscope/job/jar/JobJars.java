package io.skewscope.job.jar;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.skewscope.Run;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;

/** Builds the jobs of the tests, and runs them for real. */
public final class JobJars {
    public static final Path SOURCES = Path.of("src/test/resources/jobs");
    public static final Path STREAMING =
            Path.of("target/test-jars/hadoop-streaming.jar").toAbsolutePath();
    private static final String CLASS_PATH = Arrays.stream(
                    System.getProperty("java.class.path").split(File.pathSeparator))
            .map(entry -> new File(entry).getAbsolutePath())
            .collect(joining(File.pathSeparator));

    private JobJars() {}

    /** Every source below those folders, in a jar with another beside it for the class {@code Library}. */
    public static Path build(Path folder, Path... sourceFolders) throws IOException {
        Path classes = Files.createTempDirectory(folder, "classes");
        List<File> sources = Arrays.stream(sourceFolders)
                .flatMap(root -> FileUtils.listFiles(root.toFile(), new String[] {"java"}, true).stream())
                .toList();
        tool("javac", "-proc:none", "-nowarn", "-encoding", "UTF-8", "-cp", CLASS_PATH, "-d", classes, sources);
        if (Files.exists(classes.resolve("Library.class"))) {
            tool("jar", "cf", folder.resolve("library.jar"), "-C", classes, "Library.class");
            Files.delete(classes.resolve("Library.class"));
        }
        Path jar = Files.createTempDirectory(folder, "jar").resolve("job.jar");
        tool("jar", "cf", jar, "-C", classes, ".");
        return jar;
    }

    private static void tool(String name, Object... arguments) {
        StringWriter said = new StringWriter();
        PrintWriter out = new PrintWriter(said, true);
        assertThat(java.util.spi.ToolProvider.findFirst(name)
                        .orElseThrow()
                        .run(out, out, Run.words(arguments).toArray(String[]::new)))
                .as("%s", said)
                .isZero();
    }

    /** A JVM in that folder, with the tests' class path. */
    public static ProcessBuilder java(Path folder, Object... arguments) {
        return new ProcessBuilder(Run.words(
                        Path.of(System.getProperty("java.home"), "bin", "java"),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        CLASS_PATH,
                        arguments))
                .directory(folder.toFile());
    }

    /** The log of a real run on the local runner, as {@code hadoop jar} starts it. It holds each task's counters. */
    public static Path run(Path folder, Path jar, Object... words) throws Exception {
        Path own = Files.createTempDirectory(folder, "real");
        Run real = Run.process(java(
                        own,
                        "-Dorg.slf4j.simpleLogger.defaultLogLevel=info",
                        "-Djava.io.tmpdir=" + own,
                        "-Dhadoop.tmp.dir=" + own,
                        "-cp",
                        CLASS_PATH + File.pathSeparator + jar.getParent().resolveSibling("library.jar"),
                        "org.apache.hadoop.util.RunJar",
                        jar,
                        words))
                .succeeded();
        return Files.writeString(own.resolve("log"), real.err());
    }

    /** Writes four shuffled files of a key, a tab and a number. Key 0 has {@code hot} lines, and each other key {@code each}. */
    public static Path keyedLines(Path folder, int hot, int keys, int each) throws IOException {
        Random random = new Random(1);
        List<String> lines = IntStream.range(0, hot + keys * each)
                .mapToObj(at -> (at < hot ? 0 : 1 + at % keys) + "\t" + random.nextInt(1_000_000_000))
                .collect(Collectors.toCollection(ArrayList::new));
        Collections.shuffle(lines, random);
        Files.createDirectories(folder);
        for (int part = 0; part < 4; part++) {
            Files.write(
                    folder.resolve("part" + part),
                    lines.subList(part * lines.size() / 4, (part + 1) * lines.size() / 4));
        }
        return folder;
    }

    /** Writes one name for each key of {@link #keyedLines}. */
    public static Path names(Path file, int keys) throws IOException {
        return Files.write(
                file,
                IntStream.rangeClosed(0, keys)
                        .mapToObj(key -> key + "\tName" + key)
                        .toList());
    }
}
