package io.skewscope.job.jar;

import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.io.ClassPaths;
import io.skewscope.base.io.FileUses;
import io.skewscope.base.io.Progress;
import io.skewscope.base.io.Workers;
import io.skewscope.base.text.Figures;
import io.skewscope.engine.JobDefinition;
import io.skewscope.engine.JobProperties;
import io.skewscope.job.Workspace;
import io.skewscope.job.jar.child.ChildJvm;
import io.skewscope.job.jar.child.DriverMain;
import io.skewscope.job.jar.child.MapProgress;
import io.skewscope.job.jar.child.MapTotals;
import io.skewscope.job.jar.child.RunFolder;
import io.skewscope.job.jar.child.Submission;
import io.skewscope.job.jar.child.SubmittedJob;
import io.skewscope.job.jar.child.TaskMain;
import io.skewscope.job.jar.overlay.Patches;
import io.skewscope.key.KeyVisitor;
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

/** A user's jar, whose driver has been run until it submitted its first job. */
final class Program {

    private final JarRequest request;
    private final Workspace workspace;
    private final RunFolder folder;
    private final ChildJvm child;
    private final SubmittedJob job;

    Program(JarRequest request, Workspace workspace) {
        this.request = request;
        this.workspace = workspace;
        workspace.sources().uses().mayRead(request.jar());
        folder = new RunFolder(workspace.scratch().toAbsolutePath());
        child = new ChildJvm(
                folder, System.getProperty("java.class.path"), workspace.guard().allowed());
        try {
            Patches.writeTo(folder.patches(), Submission.class);
            folder.put(childArguments());
            job = runDriver();
            noteInputs(workspace.sources().uses());
        } catch (IOException e) {
            throw cannotRun(e);
        }
    }

    private UserException cannotRun(IOException cause) {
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
    private void noteInputs(FileUses uses) {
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
                    Map.copyOf(workspace.sources().properties()));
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

    private SubmittedJob runDriver() throws IOException {
        int exitCode = child.drive(() -> workspace.progress().update(() -> "Running the driver"));
        Optional<SubmittedJob> submitted = folder.get(SubmittedJob.class);
        if (submitted.isEmpty()) {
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
        return submitted.get();
    }

    JarRequest request() {
        return request;
    }

    String name() {
        return new File(request.jar()).getName();
    }

    SubmittedJob job() {
        return job;
    }

    RunFolder folder() {
        return folder;
    }

    JobDefinition definition() {
        Map<String, String> properties = new HashMap<>(job.properties());
        properties.putAll(job.cachePlaces(folder));
        return new JobDefinition(job.classpathIn(folder), properties, List.of());
    }

    /** Runs the given splits' map tasks locally, and passes their {@code PlacedCounts} entries to the visitor. */
    MapTotals map(List<Integer> splits, int reducers, KeyVisitor counts) {
        int threads = Math.min(splits.size(), Workers.count());
        long sortBuffer = (long) new JobProperties(job.properties(), Map.of())
                        .getInt("mapreduce.task.io.sort.mb")
                        .orElse(0)
                << 20;
        try {
            return child.map(
                    new TaskMain.ChildArguments(splits, reducers, threads),
                    Runtime.getRuntime().maxMemory() + threads * sortBuffer,
                    counts,
                    () -> workspace.progress().update(() -> bar(splits.size())));
        } catch (IOException e) {
            throw cannotRun(e);
        }
    }

    private String bar(int maps) {
        return "Running " + Figures.count(maps, "map") + " "
                + Progress.bar(MapProgress.read(folder).done() / maps);
    }
}
