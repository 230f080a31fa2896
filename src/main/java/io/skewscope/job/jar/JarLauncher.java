package io.skewscope.job.jar;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.base.classes.ClassPaths;
import io.skewscope.base.classes.Connectors;
import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.job.Workspace;
import io.skewscope.job.jar.child.DriverMain;
import io.skewscope.job.jar.child.RunFolder;
import io.skewscope.job.jar.overlay.Changes;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.apache.commons.io.FileUtils;

/** Works out how {@code hadoop jar} would start a jar's driver. */
final class JarLauncher {
    private final JarRequest request;
    private final RunFolder folder;
    private final Workspace workspace;

    JarLauncher(JarRequest request, RunFolder folder, Workspace workspace) {
        this.request = request;
        this.folder = folder;
        this.workspace = workspace;
    }

    /**
     * Builds the driver's arguments. The class path is that of {@code hadoop jar}: the jar, the {@code classes} and
     * {@code lib} inside it, and then the other jars.
     */
    DriverMain.ChildArguments childArguments() {
        File file = new File(request.jar());
        if (!file.isFile()) {
            throw new UserException(
                    "%s %s: no such file. Name the job's jar, on this machine.", Setting.JAR, request.jar());
        }
        try (JarFile jar = new JarFile(file)) {
            List<String> classpath = new ArrayList<>(List.of(file.getAbsolutePath()));
            classpath.addAll(unpackInner(jar));
            classpath.addAll(ClassPaths.expanded(request.classpath()));
            classpath.addAll(Connectors.ofClassPath());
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
                    request.stage(),
                    Changes.Notes.NONE);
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
}
