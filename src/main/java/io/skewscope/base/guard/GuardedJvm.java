package io.skewscope.base.guard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.skewscope.base.error.Message;
import io.skewscope.base.error.UserException;
import io.skewscope.base.io.OnExit;
import io.skewscope.base.io.Wire;
import io.skewscope.base.text.Secrets;
import io.skewscope.base.text.Shown;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.apache.commons.io.FileUtils;

/**
 * A JVM that is started to run a user's code. It is guarded as a whole, talks to ours through files in a scratch folder, and ends when
 * ours does.
 */
public final class GuardedJvm {
    private static final int TICK_MILLIS = 100;
    private static final int LINES_SHOWN = 20;
    private static final int TAIL_BYTES = 64 << 10;

    /** Stack frames, and the JVM's remarks on how it was started. */
    private static final Pattern NOISE =
            Pattern.compile("\\s*|\\s+(at .*|\\.\\.\\. \\d+ more)|(NOTE: )?Picked up .*|WARNING: .*Unsafe.*");

    private final Path folder;
    private final List<String> classpath;
    private final Set<Allowance> allowed;

    /** The class path has Skewscope's own classes. */
    public GuardedJvm(Path folder, List<String> classpath, Set<Allowance> allowed) {
        this.folder = folder.toAbsolutePath();
        this.classpath = classpath;
        this.allowed = allowed;
    }

    /** Java's temporary folder in such a JVM. */
    public static Path temporaryFolder(Path folder) {
        return folder.resolve("tmp");
    }

    /**
     * Runs a main class, which must start with {@link Child#attach}, and returns its exit code. The tick is run a few times a second
     * meanwhile, and may throw to end it.
     *
     * @throws UserException if the guard stopped the program
     */
    public int run(Class<?> main, Path workingFolder, List<String> options, Runnable tick) throws IOException {
        Files.createDirectories(temporaryFolder(folder));
        Process jvm = new ProcessBuilder(command(main, options))
                .directory(workingFolder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log().toFile())
                .start();
        // Our own hook may delete the folder while the child still writes to it, so it is deleted again afterwards.
        OnExit stop = new OnExit(() -> {
            kill(jvm);
            FileUtils.deleteQuietly(folder.toFile());
        });
        try (stop) {
            while (!jvm.waitFor(TICK_MILLIS, TimeUnit.MILLISECONDS)) {
                tick.run();
            }
            // The standard error of this JVM is shown only for debugging.
            Files.copy(log(), System.err);
            if (Files.exists(folder.resolve(Child.STOP_FILE))) {
                throw new UserException(Wire.read(Files.readAllBytes(folder.resolve(Child.STOP_FILE)), Message.class));
            }
            return jvm.exitValue();
        } catch (InterruptedException e) {
            throw new InterruptedIOException();
        } finally {
            kill(jvm);
        }
    }

    private Path log() {
        return folder.resolve("log");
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

    private static void kill(Process jvm) {
        jvm.descendants().forEach(ProcessHandle::destroyForcibly);
        jvm.destroyForcibly().onExit().join();
    }

    /** The end of what the last JVM printed, to follow an error; empty if it printed nothing. */
    public String output() throws IOException {
        try (InputStream log = Files.newInputStream(log())) {
            log.skipNBytes(Math.max(0, Files.size(log()) - TAIL_BYTES));
            List<String> lines = new String(log.readAllBytes(), UTF_8)
                    .lines()
                    .filter(NOISE.asMatchPredicate().negate())
                    .map(line -> "\n  " + Shown.cut(Secrets.hidden(line).replace('\t', ' '), 400))
                    .toList();
            return lines.isEmpty()
                    ? ""
                    : " It printed:"
                            + String.join("", lines.subList(Math.max(0, lines.size() - LINES_SHOWN), lines.size()));
        }
    }
}
