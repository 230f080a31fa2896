package io.skewscope.job.jar.overlay;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.skewscope.base.io.FileTrees;
import io.skewscope.sandbox.GuardedJvm;
import java.io.File;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.attribute.FileTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * The changes that a program believes it has made to any file system. A file that it writes goes to a "shadow" of its
 * path in the scratch folder, and deletions and moves are only recorded. All paths here are qualified.
 */
public final class Changes {
    /** The name of the folder, inside the scratch folder, that holds the shadow files. */
    public static final String FOLDER = "written";

    private static final String DELETED = "";

    private final java.nio.file.Path scratch;
    private final java.nio.file.Path shadows;
    private final Path workingFolder;

    /**
     * Maps a path, and everything below it, to the real files' location or to {@code DELETED}. The longest matching
     * path wins.
     */
    private final Map<String, String> moves = new ConcurrentHashMap<>();

    private final UnrunJobs unrun;
    private final Journal journal;

    /** The changes that have left no file in the scratch folder. */
    public record Notes(Map<String, String> moves, List<UnrunJobs.Output> unrun) implements Serializable {
        public static final Notes NONE = new Notes(Map.of(), List.of());
    }

    /** Starts from the moves and deletions in {@code notes}, made by an earlier JVM with the same scratch folder. */
    public Changes(java.nio.file.Path scratch, String workingFolder, Notes notes) throws IOException {
        this.scratch = scratch.toRealPath();
        this.workingFolder = new Path(new File(workingFolder).toURI());
        shadows = this.scratch.resolve(FOLDER);
        moves.putAll(notes.moves);
        unrun = new UnrunJobs(this.scratch, notes.unrun);
        journal = new Journal(this.scratch);
    }

    public Journal journal() {
        return journal;
    }

    public UnrunJobs unrun() {
        return unrun;
    }

    /**
     * Gives another scratch folder the files as they are now, including those in this JVM's temporary folder, and
     * returns the notes that go with them. Later changes here do not reach it.
     */
    public synchronized Notes copyTo(java.nio.file.Path otherScratch) throws IOException {
        Changes copy = new Changes(otherScratch, workingFolder.toUri().getPath(), Notes.NONE);
        java.nio.file.Path temporary = GuardedJvm.temporaryFolder(scratch);
        FileTrees.link(shadows, copy.shadows);
        FileTrees.link(temporary, copy.shadow(new Path(temporary.toUri())));
        return new Notes(Map.copyOf(moves), unrun.outputs());
    }

    /** Shows an empty output folder for a job that has not run, in place of any that an earlier run left. */
    public void expectOutput(int job, @Nullable Path folder, Configuration configuration) throws IOException {
        String name = "";
        if (folder != null) {
            FileSystem files = folder.getFileSystem(configuration);
            files.delete(folder, true);
            files.mkdirs(folder);
            name = name(known(files, folder));
        }
        unrun.add(new UnrunJobs.Output(job, name, name));
    }

    /** Normalizes a path, since {@code host} and {@code host:8020} are one file system and must share changes. */
    static Path known(FileSystem files, Path path) {
        return new Path(
                files.getUri().getScheme(),
                files.getUri().getAuthority(),
                files.makeQualified(path).toUri().getPath());
    }

    /** Returns the files in the scratch folder that stand for others, with the times of their last change. */
    public Map<java.nio.file.Path, FileTime> shadowTimes() throws IOException {
        Map<java.nio.file.Path, FileTime> times = new HashMap<>();
        for (java.nio.file.Path file : FileTrees.files(shadows)) {
            times.put(file, Files.getLastModifiedTime(file));
        }
        return times;
    }

    /** Returns the files that were written after {@link #shadowTimes} gave the earlier ones. */
    public List<java.nio.file.Path> shadowsChangedSince(Map<java.nio.file.Path, FileTime> earlier) throws IOException {
        Map<java.nio.file.Path, FileTime> now = shadowTimes();
        now.entrySet().removeAll(earlier.entrySet());
        return List.copyOf(now.keySet());
    }

    /** Makes a file that a job wrote appear here, and returns the link. The result is empty if the program deleted it. */
    public Optional<java.nio.file.Path> receive(java.nio.file.Path file, Changes ofJob, UnrunJobs.Output output)
            throws IOException {
        java.nio.file.Path target = shadows.resolve(ofJob.shadows.relativize(file));
        java.nio.file.Path folder =
                output.written().isEmpty() ? null : ofJob.shadow(new Path(URI.create(output.written())));
        if (folder != null && file.startsWith(folder)) {
            if (output.current() == null) {
                return Optional.empty();
            }
            target = placeOf(new Path(URI.create(output.current()))).resolve(folder.relativize(file));
        }
        FileTrees.link(file, target);
        return Optional.of(target);
    }

    /** Returns where a file that is written to this path really goes. */
    public java.nio.file.Path placeOf(Path path) {
        return isScratch(path) ? java.nio.file.Path.of(path.toUri().getPath()) : shadow(path);
    }

    /** Returns the base of relative local paths, which is the user's folder wherever this JVM runs. */
    Path workingFolder() {
        return workingFolder;
    }

    /** Makes a local file appear in the working folder, as a cache file does. */
    public void link(String name, java.nio.file.Path file) {
        moves.put(name(new Path(workingFolder, name)), file.toUri().toString());
    }

    /** Whether the file really lies in the scratch folder, and is not a user's file that is reached through a link. */
    boolean isScratch(java.nio.file.Path file) {
        java.nio.file.Path existing = file.toAbsolutePath();
        while (!Files.exists(existing, LinkOption.NOFOLLOW_LINKS)) {
            existing = requireNonNull(existing.getParent());
        }
        try {
            return existing.toRealPath().startsWith(scratch)
                    && file.toAbsolutePath().normalize().startsWith(existing.normalize());
        } catch (IOException brokenLink) {
            return false;
        }
    }

    boolean isScratch(Path path) {
        return "file".equals(path.toUri().getScheme())
                && isScratch(java.nio.file.Path.of(path.toUri().getPath()));
    }

    java.nio.file.Path shadow(Path path) {
        URI uri = path.toUri();
        java.nio.file.Path root = shadows.resolve(uri.getScheme() + "-"
                + requireNonNullElse(uri.getAuthority(), "").replaceAll("[^\\w.]", "_"));
        java.nio.file.Path below = java.nio.file.Path.of(uri.getPath()).normalize();
        return root.resolve(requireNonNull(below.getRoot()).relativize(below).toString());
    }

    /** Returns the real file that appears at this path, or empty if the program deleted it. */
    Optional<Path> origin(Path path) {
        String name = name(path);
        for (int end = name.length(); end > 0 && !moves.isEmpty(); end = name.lastIndexOf('/', end - 1)) {
            String target = moves.get(name.substring(0, end));
            if (target != null) {
                return target.equals(DELETED)
                        ? Optional.empty()
                        : Optional.of(new Path(URI.create(target + name.substring(end))));
            }
        }
        return Optional.of(path);
    }

    /** Returns the file that holds a local path's bytes: its shadow if it was written, or else the real file. */
    Path locate(Path path) {
        java.nio.file.Path shadow = shadow(path);
        Path written = new Path(shadow.toUri());
        return Files.isRegularFile(shadow) ? written : origin(path).orElse(written);
    }

    /**
     * Returns what Java's own classes must open to see a local path as the program believes it is, after running the
     * job whose output that is. A real folder stands for itself, even if files were added to it.
     */
    java.nio.file.Path localPlaceOf(java.nio.file.Path file) {
        Path path = new Path(file.toUri());
        // Not through a library's wrapper: ProgramReads would take its stack frame for the program's own read.
        try {
            unrun.beforeListing(name(path));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        java.nio.file.Path shadow = shadow(path);
        java.nio.file.Path real = origin(path)
                .map(found -> java.nio.file.Path.of(found.toUri().getPath()))
                .orElse(shadow);
        return Files.isRegularFile(shadow) || (Files.exists(shadow) && !Files.exists(real)) ? shadow : real;
    }

    /** Returns the names directly inside the folder for which a move or a deletion is recorded. */
    List<String> changedNamesIn(Path folder) {
        String prefix = name(folder) + "/";
        return moves.keySet().stream()
                .filter(name -> name.startsWith(prefix) && name.indexOf('/', prefix.length()) < 0)
                .map(name -> new Path(URI.create(name)).getName())
                .toList();
    }

    synchronized void delete(Path path) throws IOException {
        journal.beforeChanging(shadow(path));
        if (Files.exists(shadow(path))) {
            FileUtils.forceDelete(shadow(path).toFile());
        }
        moves.keySet().removeIf(name -> name.startsWith(name(path) + "/"));
        moves.put(name(path), DELETED);
    }

    synchronized void move(Path from, Path to) throws IOException {
        journal.beforeChanging(shadow(from));
        journal.beforeChanging(shadow(to));
        Files.createDirectories(shadow(to).resolveSibling(""));
        if (Files.exists(shadow(from))) {
            Files.move(shadow(from), shadow(to));
        }
        moves.put(name(to), origin(from).map(Changes::name).orElse(DELETED));
        Map.copyOf(moves).forEach((name, target) -> {
            if (name.startsWith(name(from) + "/")) {
                moves.put(name(to) + name.substring(name(from).length()), target);
            }
        });
        delete(from);
    }

    /** Returns the canonical spelling of a path, without a trailing slash. */
    static String name(Path path) {
        URI uri = path.toUri();
        return uri.getScheme() + "://" + requireNonNullElse(uri.getRawAuthority(), "")
                + uri.getRawPath().replaceFirst("/$", "");
    }
}
