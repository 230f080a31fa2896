package io.skewscope.sandbox;

import io.skewscope.base.io.FileChange;
import io.skewscope.sandbox.linux.Sandbox;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Starts a program's processes in the system's sandbox. Without a sandbox, they start only if the user allows it. */
final class GuardedProcesses implements Sandbox.Judge {
    /**
     * Matches the commands that Hadoop's {@code Shell} runs, when it has no native library, to learn about the user, a
     * file or the system.
     */
    private static final Pattern HADOOP_QUERY = Pattern.compile(
            "(\\S*winutils\\.exe )?((\\S*/)?(ls|id|groups|readlink|stat|df|du|getconf) .*"
                    + "|setsid bash -c echo \\$\\$|bash -c (echo 1000|groups '[^']*'|id -gn '[^']*'; id -Gn '[^']*'|exec 'df' '-k' '-P' '[^']*'.*))");

    /** Matches a process's own streams, devices that store nothing, Python's semaphores, and a JVM's counters. */
    private static final Pattern HARMLESS_FILE = Pattern.compile(
            "/dev/(null|zero|tty|u?random|stdout|stderr|fd/\\d+|shm/sem\\.[^/]*)|/proc/self/.*|/tmp/hsperfdata_[^/]*(/\\d+)?");

    /** Matches the sockets through which the C library looks up the names of users and hosts. */
    private static final Pattern NAME_SERVICE =
            Pattern.compile("(/var)?/run/(nscd|systemd/(userdb|resolve))/.*|/var/lib/sss/pipes/nss");

    private final Guard guard;

    /** Maps a process id to the words that name that process in an error message. */
    private final Map<Long, String> actors = new ConcurrentHashMap<>();

    private volatile String latestActor = "";
    private Optional<Sandbox> sandbox = Optional.empty();

    GuardedProcesses(Guard guard) {
        this.guard = guard;
    }

    /**
     * Starts the process in the sandbox, or returns null to let the JDK start it as usual. {@code redirects} is the
     * argument of {@code ProcessBuilder}'s private {@code start} method.
     */
    @Nullable
    Process start(ProcessBuilder builder, @Nullable Object redirects, Callers callers) {
        List<String> command = builder.command();
        if (callers.isDirectly("org.apache.hadoop.util.Shell") && isHarmless(command)) {
            return null;
        }
        guard.checkFilesOfProcess(callers::program, command);
        Sandbox contained = sandbox().orElse(null);
        if (contained == null) {
            guard.checkUncontained(callers::program, "start " + Guard.shown(command));
            return null;
        }
        String actor = callers.program() + " started " + Guard.shown(command) + ", which";
        String scratch = guard.scratch().toString();
        builder.environment()
                .putAll(Map.of("TMPDIR", scratch, "XDG_CACHE_HOME", scratch, "PYTHONDONTWRITEBYTECODE", "1"));
        return contained.run(() -> {
            GuardedCalls.leaveThreadUnchecked();
            latestActor = actor;
            MethodHandle start = Agent.lookup()
                    .findVirtual(
                            ProcessBuilder.class,
                            "start",
                            MethodType.methodType(Process.class, ProcessBuilder.Redirect[].class));
            Process process = (Process) Agent.<IOException>invoke(start, builder, redirects);
            actors.put(process.pid(), actor);
            return process;
        });
    }

    private boolean isHarmless(List<String> command) {
        String words = String.join(" ", command);
        return HADOOP_QUERY.matcher(words).matches()
                || (words.matches("(\\S*winutils\\.exe )?chmod .*")
                        && guard.isScratch(Guard.resolved(
                                Path.of(command.get(command.size() - 1)).toAbsolutePath())));
    }

    private synchronized Optional<Sandbox> sandbox() {
        if (sandbox.isEmpty()) {
            sandbox = Sandbox.create(guard.scratch(), this);
        }
        return sandbox;
    }

    /** Names a process for an error. One that acts before its id is recorded is taken to be the latest one started. */
    private String actor(long processId) {
        return Stream.iterate(
                        ProcessHandle.of(processId),
                        Optional::isPresent,
                        process -> process.flatMap(ProcessHandle::parent))
                .map(process -> actors.get(process.orElseThrow().pid()))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(latestActor);
    }

    @Override
    public void changes(long processId, FileChange change, Path file) {
        if (!HARMLESS_FILE.matcher(file.normalize().toString()).matches()) {
            guard.checkFile(() -> actor(processId), change, file);
        }
    }

    @Override
    public void connects(long processId, String address) {
        boolean isOwnSocket = address.startsWith("/") && guard.isScratch(Guard.resolved(Path.of(address)));
        if (!isOwnSocket && !NAME_SERVICE.matcher(address).matches()) {
            guard.checkConnection(() -> actor(processId), address);
        }
    }
}
