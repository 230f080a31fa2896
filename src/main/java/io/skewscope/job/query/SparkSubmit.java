package io.skewscope.job.query;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.sun.jna.Native;
import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.io.ClassPaths;
import io.skewscope.base.io.OnExit;
import io.skewscope.base.io.Progress;
import io.skewscope.base.io.Wire;
import io.skewscope.base.text.Secrets;
import io.skewscope.base.text.Shown;
import io.skewscope.input.profile.CountedStage;
import io.skewscope.input.profile.SavedQuery;
import io.skewscope.input.profile.StageKey;
import io.skewscope.job.Workspace;
import io.skewscope.job.query.spark.Answer;
import io.skewscope.job.query.spark.FunctionGuard;
import io.skewscope.job.query.spark.Orders;
import io.skewscope.key.Key;
import java.io.BufferedInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.ObjectInputStream;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.io.FileUtils;
import org.objectweb.asm.ClassReader;

/** Runs {@code QueryMain} on the user's own Spark, with its output kept off the screen. */
final class SparkSubmit {
    private static final String MAIN = "io.skewscope.job.query.spark.QueryMain";

    /** All that Spark's JVMs need of ours. The only libraries that go along are the guard's two, which Spark does not use. */
    private static final Pattern PACKED = Pattern.compile(
            "io/skewscope/(job/query/spark/\\w+|input/profile/(CountedStage|StageKey)|engine/remedy/(JoinKind|Operation)"
                    + "|base/(guard|error|text)/.*|base/io/FileChange)(\\$.*)?\\.class"
                    + "|.*/asm/\\w+(\\$.*)?\\.class|com/sun/jna/(.*\\.class|linux-(x86-64|aarch64)/.*\\.so)");

    private static final Pattern NOISE = Pattern.compile(
            "\\s*|\\s+(at .*|\\.\\.\\. \\d+ more)|.*\\b(INFO|WARN|WARNING)\\b.*|(NOTE: )?Picked up .*|Driver stacktrace:|.*log4j.*");
    private static final int LINES_SHOWN = 14;
    private static final int TICK_MILLIS = 100;
    private static final int STOP_SECONDS = 20;

    private final Workspace workspace;
    private final Path folder;

    SparkSubmit(Workspace workspace) {
        this.workspace = workspace;
        folder = workspace.scratch().toAbsolutePath();
    }

    Answer run(Script script, Orders orders) throws IOException {
        List<String> command = command();
        pack();
        Files.write(folder.resolve(Orders.FILE), Wire.write(orders));
        int exitCode = await(new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start());
        // The standard error of this JVM is shown only for debugging.
        Files.copy(folder.resolve("log"), System.err);
        if (Files.exists(folder.resolve(FunctionGuard.STOP_FILE))) {
            throw new UserException(
                    "%s: %s",
                    script.name(),
                    Wire.read(Files.readAllBytes(folder.resolve(FunctionGuard.STOP_FILE)), Message.class));
        }
        if (!Files.exists(folder.resolve(Answer.FILE))) {
            String log = shown(String.join("\n", lastLines()));
            throw new UserException("Spark ended with exit code " + exitCode + " before it had counted. "
                    + (log.contains("UnsupportedClassVersionError")
                            ? "It must run on Java 17 or later: set JAVA_HOME."
                            : "Check that spark-submit works here.")
                    + log);
        }
        Answer answer = Wire.read(Files.readAllBytes(folder.resolve(Answer.FILE)), Answer.class);
        Answer.Failure failure = answer.failure();
        if (failure != null) {
            throw new UserException(script.place(failure.statement())
                    + (failure.statement() < 0
                            ? ": Spark did not start. It says:"
                            : ": Spark says of the statement that starts here:")
                    + shown(failure.message()));
        }
        return answer;
    }

    /** Empty if it was not counted. */
    Optional<SavedQuery> stage(int id) throws IOException {
        Path file = folder.resolve(Answer.fileOf(id));
        if (!Files.exists(file)) {
            return Optional.empty();
        }
        try (ObjectInputStream in = Wire.open(new BufferedInputStream(Files.newInputStream(file)))) {
            CountedStage stage = (CountedStage) in.readObject();
            List<StageKey> keys = new ArrayList<>();
            for (byte[] part : (byte[][]) in.readObject()) {
                Collections.addAll(keys, Wire.read(part, StageKey[].class));
            }
            return Optional.of(new SavedQuery(stage, keys));
        } catch (ClassNotFoundException e) {
            throw new IOException(e);
        }
    }

    private List<String> command() {
        List<String> words = new ArrayList<>(
                List.of(launcher().toString(), "--deploy-mode", "client", "--class", MAIN, "--name", "skewscope"));
        workspace
                .sources()
                .properties()
                .forEach((name, value) -> words.addAll(
                        List.of("--conf", (name.startsWith("spark.") ? "" : "spark.hadoop.") + name + "=" + value)));
        words.addAll(List.of(folder.resolve("skewscope-query.jar").toString(), folder.toString()));
        return words;
    }

    private static Path launcher() {
        String name = File.separatorChar == '/' ? "spark-submit" : "spark-submit.cmd";
        String home = requireNonNullElse(System.getenv("SPARK_HOME"), "");
        Stream<Path> places = home.isEmpty()
                ? ClassPaths.split(List.of(requireNonNullElse(System.getenv("PATH"), ""))).stream()
                        .map(Path::of)
                : Stream.of(Path.of(home, "bin"));
        return places.map(place -> place.resolve(name))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> new UserException(
                        "%s needs your Spark, and %s. Set SPARK_HOME to the folder that holds bin/spark-submit, or put spark-submit on the PATH.",
                        Setting.SQL, home.isEmpty() ? "none was found" : "SPARK_HOME (" + home + ") has none"));
    }

    private void pack() throws IOException {
        try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(folder.resolve("skewscope-query.jar")))) {
            pack(Orders.class, "io/skewscope/job/query/spark", out);
            pack(Orders.class, "io/skewscope/input/profile", out);
            pack(Orders.class, "io/skewscope/engine/remedy", out);
            pack(Orders.class, "io/skewscope/base", out);
            for (Class<?> library : List.of(ClassReader.class, Native.class)) {
                pack(library, library.getPackageName().replace('.', '/'), out);
            }
        }
    }

    /** Copies from that folder of the jar, or the folder of classes, that holds the class. */
    private static void pack(Class<?> neighbour, String packageFolder, ZipOutputStream out) throws IOException {
        Path own = FileUtils.toFile(
                        neighbour.getProtectionDomain().getCodeSource().getLocation())
                .toPath();
        try (java.nio.file.FileSystem jar = Files.isDirectory(own) ? null : FileSystems.newFileSystem(own)) {
            Path root = jar == null ? own : jar.getPath("/");
            try (Stream<Path> files = Files.walk(root.resolve(packageFolder))) {
                for (Path file : files.toList()) {
                    String name = root.relativize(file).toString().replace('\\', '/');
                    if (PACKED.matcher(name).matches()) {
                        out.putNextEntry(new ZipEntry(name));
                        Files.copy(file, out);
                    }
                }
            }
        }
    }

    private int await(Process spark) throws IOException {
        OnExit interrupted = new OnExit(() -> {
            stop(spark);
            FileUtils.deleteQuietly(folder.toFile());
        });
        try (interrupted) {
            while (!spark.waitFor(TICK_MILLIS, TimeUnit.MILLISECONDS)) {
                workspace.progress().update(this::status);
            }
            return spark.exitValue();
        } catch (InterruptedException e) {
            throw new InterruptedIOException();
        } finally {
            stop(spark);
        }
    }

    /** Gently at first, so that Spark ends its application on the cluster and removes its own files. */
    private static void stop(Process spark) {
        List<ProcessHandle> all =
                Stream.concat(spark.descendants(), Stream.of(spark.toHandle())).toList();
        all.forEach(ProcessHandle::destroy);
        spark.onExit().completeOnTimeout(spark, STOP_SECONDS, TimeUnit.SECONDS).join();
        all.forEach(ProcessHandle::destroyForcibly);
    }

    private String status() {
        try {
            String[] fields =
                    Files.readString(folder.resolve(Orders.PROGRESS_FILE)).split("[\t\n]", -1);
            return fields.length < 3
                    ? "Counting"
                    : "Counting " + fields[1] + " " + Progress.bar(Double.parseDouble(fields[0]));
        } catch (IOException notYet) {
            return "Starting Spark, and planning";
        }
    }

    private List<String> lastLines() throws IOException {
        Deque<String> last = new ArrayDeque<>();
        try (Stream<String> lines = Files.lines(folder.resolve("log"), ISO_8859_1)) {
            lines.filter(NOISE.asMatchPredicate().negate()).forEachOrdered(line -> {
                last.addLast(Key.of(line.getBytes(ISO_8859_1)).text());
                if (last.size() > LINES_SHOWN) {
                    last.removeFirst();
                }
            });
        }
        return List.copyOf(last);
    }

    private static String shown(String text) {
        return text.lines()
                .filter(line -> !line.matches("\\s*|\\s+(at .*|\\.\\.\\. \\d+ more)|Driver stacktrace:"))
                .limit(LINES_SHOWN)
                .map(line -> "\n  " + Shown.cut(Secrets.hidden(line).replace('\t', ' '), 600))
                .collect(joining());
    }
}
