package io.skewscope.sandbox;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * A {@link ChildProcess} that is a JVM with our own main class. The guard covers every call in it.
 */
public final class GuardedJvm {
    private final ChildProcess process;

    private final Path folder;
    private final List<String> classpath;
    private final Set<Allowance> allowed;

    /** The class path must include Skewscope's own classes. */
    public GuardedJvm(Path folder, List<String> classpath, Set<Allowance> allowed) {
        this.folder = folder.toAbsolutePath();
        process = new ChildProcess(this.folder, Duration.ZERO);
        this.classpath = classpath;
        this.allowed = allowed;
    }

    /** Returns the {@code java.io.tmpdir} of a guarded JVM that has the given scratch folder. */
    public static Path temporaryFolder(Path folder) {
        return folder.resolve("tmp");
    }

    /** Runs a main class as {@link ChildProcess#run} runs a command. The class must call {@link Child#attach} first. */
    public int run(Class<?> main, Path workingFolder, List<String> options, Runnable tick) throws IOException {
        Files.createDirectories(temporaryFolder(folder));
        return process.run(new ProcessBuilder(command(main, options)).directory(workingFolder.toFile()), tick);
    }

    private List<String> command(Class<?> main, List<String> options) {
        List<String> words = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:-UsePerfData",
                "-XX:ErrorFile=" + folder.resolve("crash"),
                "--enable-native-access=ALL-UNNAMED",
                "-Djava.io.tmpdir=" + temporaryFolder(folder),
                "-Dsun.misc.unsafe.memory.access=allow",
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                "-Dorg.slf4j.simpleLogger.log.org.apache.hadoop=error"));
        words.addAll(options);
        words.addAll(List.of(
                "-cp",
                classpath.stream()
                        .map(entry -> new File(entry).getAbsolutePath())
                        .collect(joining(File.pathSeparator)),
                main.getName(),
                folder.toString()));
        allowed.forEach(allowance -> words.add(allowance.name()));
        return words;
    }

    /** Returns the end of the last JVM's output to append to an error, or an empty string if it printed nothing. */
    public String output() throws IOException {
        String lines = process.lastLines(line -> true);
        return lines.isEmpty() ? "" : " It printed:" + lines;
    }
}
