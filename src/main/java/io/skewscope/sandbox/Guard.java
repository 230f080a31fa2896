package io.skewscope.sandbox;

import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.io.FileChange;
import io.skewscope.base.text.Printable;
import io.skewscope.base.text.Secrets;
import io.skewscope.base.text.Shell;
import io.skewscope.sandbox.linux.Landlock;
import java.io.IOException;
import java.lang.StackWalker.StackFrame;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Enforces the rules for a user's program: it changes no file outside the scratch folder, opens no connection of its
 * own, and starts no process that could. The first attempt ends the run even if the program catches the exception,
 * since its results may then differ from a real run's.
 *
 * <p>{@link GuardedCalls} lists the JDK methods that call the guard, and {@link Callers} decides whose call it is.
 */
public final class Guard {
    private static final int MOST_LINKS = 40;
    private static final int COMMAND_CHARS = 200;

    private final Supplier<Path> scratch;
    private final Set<Allowance> allowed;
    private final Consumer<Message> onStop;
    private final GuardedProcesses processes = new GuardedProcesses(this);
    private volatile @Nullable Message firstStop;
    private volatile boolean containsNativeCode;
    private volatile Subject subject;
    private volatile @Nullable UnaryOperator<Path> view;

    /**
     * The guard calls {@code scratch} only once the program needs the folder, and {@code onStop} for the first
     * violation.
     */
    public Guard(Subject subject, Supplier<Path> scratch, Set<Allowance> allowed, Consumer<Message> onStop) {
        this.subject = subject;
        this.scratch = scratch;
        this.allowed = allowed;
        this.onStop = onStop;
    }

    public Set<Allowance> allowed() {
        return allowed;
    }

    /** Holds the code to the rules for samples from now on. */
    public void runsOnSamples() {
        subject = Subject.SAMPLES;
    }

    /**
     * Has Java's own classes read the files that the program believes are there. The function gives the real place of
     * an absolute path, which differs if the program or one of its jobs has written, moved or deleted that through Hadoop.
     */
    public void readThrough(UnaryOperator<Path> placeOf) {
        view = placeOf;
        GuardedCalls.checkReads();
    }

    /** Returns where the program finds a path. */
    Path placeOf(Path absolute) {
        UnaryOperator<Path> places = view;
        if (places == null) {
            return absolute;
        }
        Path real = resolved(absolute);
        return isScratch(real)
                ? absolute
                : Stream.of(absolute.normalize(), real)
                        .distinct()
                        .flatMap(path -> Stream.of(places.apply(path)).filter(place -> !place.equals(path)))
                        .findFirst()
                        .orElse(absolute);
    }

    /** Stops the program if a process that it starts names a file which only this JVM sees as it should be. */
    void checkFilesOfProcess(Supplier<String> actor, List<String> command) {
        for (String word : String.join(" ", command).split("[\\s'\"<>|;&=]+", -1)) {
            Path path = Call.pathOf(word.replaceFirst("[*?\\[].*", "x"));
            if (!word.isEmpty() && path != null && !placeOf(path).equals(path)) {
                throw stop(Message.of(
                        "%s would start %s, which would not see what has been written to %s, since that lies in a scratch folder. Read it through Hadoop or Java instead.",
                        actor.get(), shown(command), Printable.escaped(word)));
            }
        }
    }

    /**
     * Returns a loader for the user's classes, which prefers Hadoop's classes as a job does. Every call that the user's
     * classes make is guarded.
     */
    public URLClassLoader loader(List<String> classpath) {
        return new ProgramLoader(classpath, this);
    }

    /**
     * Guards every call in this JVM, which must exist only to run the program. Where Linux has Landlock, the calling
     * thread and all that it starts, native code included, are also confined to the scratch folder.
     */
    public void coverWholeJvm() {
        GuardedCalls.install(scratch());
        containsNativeCode = Landlock.confineThread(scratch());
        Callers.guardAll(this);
    }

    /** Guards the calls whose stack has a frame that {@code isProgram} accepts. */
    public void coverCallsFrom(Predicate<StackFrame> isProgram) {
        GuardedCalls.install(scratch());
        Callers.guard(isProgram, this);
    }

    /**
     * Throws if the guard stopped the program. Call it after the program has run, since the program may have caught the
     * guard's exception.
     */
    public void throwIfStopped() {
        Message stop = firstStop;
        if (stop != null) {
            throw new UserException(stop);
        }
    }

    Path scratch() {
        return resolved(scratch.get().toAbsolutePath());
    }

    GuardedProcesses processes() {
        return processes;
    }

    boolean allows(Allowance allowance) {
        return allowed.contains(allowance) && subject.mayBeAllowed.contains(allowance);
    }

    /**
     * Stops the program if it would change a file outside the scratch folder. The actor is the error's subject, such as
     * "The program, at Join.java:12,".
     */
    void checkFile(Supplier<String> actor, FileChange change, Path path) {
        Path absolute = path.toAbsolutePath();
        Path real = change.followsLink() ? resolved(absolute) : inResolvedFolder(absolute);
        if (!isScratch(real) && change.wouldAffect(real)) {
            throw stopFileChange(actor.get(), change, real.toString());
        }
    }

    boolean isScratch(Path real) {
        return real.startsWith(scratch()) || real.toString().equals("/dev/null");
    }

    /** Stops the calling code for changing a remote file system, and returns the exception to throw. */
    public SecurityException stopRemoteChange(String place) {
        return stopFileChange(new Callers().program(), FileChange.ALTER, place);
    }

    private SecurityException stopFileChange(String actor, FileChange change, String path) {
        return stop(Message.of(
                "%s would %s %s. It is run only to be measured, so it may change no file. Give it a path that it need not"
                        + " change, or have it use Hadoop's FileSystem.get or Java's temporary folder, whose changes go to a scratch"
                        + " folder.",
                actor, change.verb(), Printable.escaped(Secrets.hidden(path))));
    }

    void checkConnection(Supplier<String> actor, String address) {
        if (!subject.mayBeAllowed.contains(Allowance.NETWORK)) {
            throw stop(Message.of(
                    "%s would connect to %s, which it may not while it is given samples.",
                    actor.get(), Printable.escaped(address)));
        }
        if (!allows(Allowance.NETWORK)) {
            throw stop(Message.of(
                    "%s would connect to %s. It is run only to be measured, and could change something there. If it only reads,"
                            + " pass %s network.",
                    actor.get(), Printable.escaped(address), Setting.ALLOW));
        }
    }

    void checkNativeLibrary(Supplier<String> actor, String name) {
        if (!containsNativeCode) {
            checkUncontained(actor, "load the native library " + Printable.escaped(name));
        }
    }

    void checkUncontained(Supplier<String> actor, String action) {
        if (!allows(Allowance.PROCESSES)) {
            throw stop(Message.of(
                    "%s would %s, which can't be kept from changing your files here. If it changes nothing, pass %s processes.",
                    actor.get(), action, Setting.ALLOW));
        }
    }

    static String shown(List<String> command) {
        String text = Shell.command(Secrets.hidden(command));
        return "`" + Printable.escaped(text.length() > COMMAND_CHARS ? text.substring(0, COMMAND_CHARS) + "…" : text)
                + "`";
    }

    private synchronized SecurityException stop(Message why) {
        if (firstStop == null) {
            firstStop = why;
            onStop.accept(why);
        }
        return new SecurityException(why.text(Setting::name));
    }

    /** Follows every link, even one whose target does not exist yet, since a write would create the target. */
    static Path resolved(Path absolute) {
        Path path = inResolvedFolder(absolute);
        try {
            for (int links = 0; links < MOST_LINKS && Files.isSymbolicLink(path); links++) {
                path = inResolvedFolder(path.resolveSibling(Files.readSymbolicLink(path)));
            }
            return Files.exists(path) ? path.toRealPath() : path;
        } catch (IOException noRealPath) {
            return path;
        }
    }

    private static Path inResolvedFolder(Path absolute) {
        Path folder = absolute.getParent();
        try {
            return folder == null
                    ? absolute
                    : folder.toFile()
                            .getCanonicalFile()
                            .toPath()
                            .resolve(absolute.getFileName())
                            .normalize();
        } catch (IOException noRealPath) {
            return absolute.getRoot();
        }
    }
}
