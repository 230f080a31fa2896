package io.skewscope.job.jar;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.io.ClassPaths;
import io.skewscope.base.io.FileTrees;
import io.skewscope.base.io.FileUses;
import io.skewscope.engine.partition.PartitionFailure;
import io.skewscope.job.Workspace;
import io.skewscope.job.jar.child.ChildJvm;
import io.skewscope.job.jar.child.DriverMain;
import io.skewscope.job.jar.child.ReducerTimer;
import io.skewscope.job.jar.child.RunFolder;
import io.skewscope.job.jar.child.StandInCluster;
import io.skewscope.job.jar.child.SubmittedJob;
import io.skewscope.job.jar.overlay.Changes;
import io.skewscope.job.jar.overlay.Patches;
import io.skewscope.job.jar.overlay.UnrunJobs;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.function.Failable;
import org.jspecify.annotations.Nullable;

/** A user's jar, whose driver has been run to its end, or as far as it could be. */
final class Program {

    private final JarRequest request;
    private final Workspace workspace;
    private final RunFolder folder;
    private final ChildJvm child;
    private final boolean timesReducers;

    /** The timing of each reducer that was tried, since the jobs of a loop share theirs. */
    final Map<List<String>, ReducerTimer.Outcome> timings = new HashMap<>();

    private final List<ChainedJob> jobs = new ArrayList<>();

    /** Why the driver did not reach its end, or null if it did. */
    private @Nullable Message stoppedBy;

    Program(JarRequest request, boolean timesReducers, Workspace workspace) {
        this.timesReducers = timesReducers;
        this.request = request;
        this.workspace = workspace;
        workspace.sources().uses().mayRead(request.jar());
        folder = new RunFolder(workspace.scratch().toAbsolutePath());
        child = new ChildJvm(
                folder, System.getProperty("java.class.path"), workspace.guard().allowed());
        try {
            Patches.writeTo(folder.patches(), StandInCluster.class);
            folder.put(childArguments());
            runDriver();
        } catch (IOException e) {
            throw cannotRun(e);
        }
    }

    UserException cannotRun(IOException cause) {
        return new UserException(
                Message.of(
                        "%s can't be run: %s. Check that %s has room.",
                        request.jar(), UserException.reason(cause), Setting.TEMP_DIR),
                cause);
    }

    /**
     * Registers the files that the job may read, so that no output replaces them. Any argument of the driver may be
     * such a file, but a folder may be the job's output, so inside folders only the splits are registered.
     */
    private void noteInputs(SubmittedJob job, FileUses uses) {
        uses.readsClasses(job.classpathIn(folder));
        job.splits().stream()
                .map(SubmittedJob.Split::name)
                .flatMap(name -> Pattern.compile("file:[^,\\s]+( [^,:]+)*(:\\d+\\+\\d+)?")
                        .matcher(name)
                        .results())
                .map(MatchResult::group)
                .forEach(uses::mayRead);
        Stream.concat(
                        request.words().stream(),
                        Stream.of(
                                        "mapreduce.job.cache.files",
                                        "mapreduce.job.cache.archives",
                                        "tmpfiles",
                                        "tmpjars",
                                        "tmparchives")
                                .map(name -> job.properties().getOrDefault(name, "")))
                .flatMap(word -> Arrays.stream(word.split("[,=]", -1)))
                .filter(word -> !new File(word).isDirectory())
                .forEach(uses::mayRead);
    }

    /**
     * Builds the driver's arguments. The class path is that of {@code hadoop jar}: the jar, the {@code classes} and
     * {@code lib} inside it, and then the other jars.
     */
    private DriverMain.ChildArguments childArguments() {
        File file = new File(request.jar());
        if (!file.isFile()) {
            throw new UserException(
                    "%s %s: no such file. Name the job's jar, on this machine.", Setting.JAR, request.jar());
        }
        try (JarFile jar = new JarFile(file)) {
            List<String> classpath = new ArrayList<>(List.of(file.getAbsolutePath()));
            classpath.addAll(unpackInner(jar));
            classpath.addAll(ClassPaths.expanded(request.classpath()));
            classpath.addAll(ClassPaths.expanded(
                    ClassPaths.split(Stream.ofNullable(System.getenv("HADOOP_CLASSPATH"))
                                    .toList())
                            .stream()
                            .filter(entry -> new File(entry.replaceFirst("\\*$", "")).exists())
                            .toList()));
            List<String> words = new ArrayList<>(request.words());
            Optional.ofNullable(jar.getManifest())
                    .map(manifest -> manifest.getMainAttributes().getValue("Main-Class"))
                    .ifPresent(main -> words.add(0, main));
            if (words.isEmpty()) {
                throw new UserException(request.jar()
                        + " names no main class. Give it after the jar's options and --, with the driver's arguments.");
            }
            return new DriverMain.ChildArguments(
                    classpath,
                    words.get(0).replace('/', '.'),
                    List.copyOf(words.subList(1, words.size())),
                    Map.copyOf(workspace.sources().properties()),
                    Math.max(request.maxJobs(), requireNonNullElse(request.stage(), 0)),
                    request.stage());
        } catch (IOException e) {
            throw UserException.unreadable(request.jar(), e);
        }
    }

    private List<String> unpackInner(JarFile jar) throws IOException {
        Set<String> entries = new TreeSet<>();
        for (JarEntry entry : Collections.list(jar.entries())) {
            Path target = folder.lib().resolve(entry.getName()).normalize();
            boolean isClass = target.startsWith(folder.lib().resolve("classes"));
            if (!entry.isDirectory() && (isClass || folder.lib().resolve("lib").equals(target.getParent()))) {
                FileUtils.copyInputStreamToFile(jar.getInputStream(entry), target.toFile());
                entries.add((isClass ? folder.lib().resolve("classes") : target).toString());
            }
        }
        return List.copyOf(entries);
    }

    private void runDriver() throws IOException {
        int exitCode = 0;
        try {
            Changes files = new Changes(folder.root(), "", Changes.Notes.NONE);
            exitCode = child.drive(() -> {
                workspace.progress().update(() -> "Running the driver");
                Failable.run(() -> UnrunJobs.answer(
                        folder.root(), output -> job(output.job()).deliver(output, files)));
            });
        } catch (UserException e) {
            if (jobs().isEmpty()) {
                throw e;
            }
            stoppedBy = e.message();
        } catch (PartitionFailure e) {
            // Counting that job's keys meets the same failure, and reports it.
            stoppedBy = Message.plain(e.finding());
        }
        if (jobs().isEmpty()) {
            String output = child.output();
            boolean lacksClass = output.contains("ClassNotFoundException") || output.contains("NoClassDefFoundError");
            throw new UserException(
                    "The driver of %s ended with exit code %s and submitted no job. %s%s",
                    request.jar(),
                    exitCode,
                    lacksClass
                            ? Message.of("Add the missing class's jar to %s.", Setting.CLASSPATH)
                            : "Pass it the words that `hadoop jar` takes.",
                    output);
        }
        if (exitCode != 0) {
            stoppedBy = Message.of("It ended with exit code %s.%s", exitCode, child.output());
        }
    }

    /** Returns the jobs that the driver has submitted so far. */
    List<ChainedJob> jobs() {
        try {
            for (RunFolder next = folder.ofJob(jobs.size() + 1);
                    next.get(SubmittedJob.class).isPresent();
                    next = folder.ofJob(jobs.size() + 1)) {
                FileTrees.link(folder.patches(), next.patches());
                ChainedJob job = new ChainedJob(jobs.size() + 1, next, this, workspace);
                noteInputs(job.submitted(), workspace.sources().uses());
                jobs.add(job);
            }
            return List.copyOf(jobs);
        } catch (IOException e) {
            throw cannotRun(e);
        }
    }

    ChainedJob job(int number) {
        return jobs().get(number - 1);
    }

    Optional<Message> stoppedBy() {
        return Optional.ofNullable(stoppedBy);
    }

    JarRequest request() {
        return request;
    }

    String name() {
        return new File(request.jar()).getName();
    }

    boolean timesReducers() {
        return timesReducers;
    }
}
