package io.skewscope.sandbox;

import static io.skewscope.base.io.FileChange.ALTER;
import static io.skewscope.base.io.FileChange.CREATE;
import static io.skewscope.base.io.FileChange.DELETE;
import static io.skewscope.base.io.FileChange.LINK;
import static io.skewscope.base.io.FileChange.MOVE;
import static io.skewscope.base.io.FileChange.REPLACE;
import static io.skewscope.base.io.FileChange.WRITE;
import static java.util.Objects.requireNonNull;

import io.skewscope.base.error.UserException;
import java.io.IOException;
import java.lang.instrument.UnmodifiableClassException;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The methods through which Java changes a file, connects or starts a process, and what the guard checks at the start
 * of each.
 */
final class GuardedCalls {
    private static final String PROVIDER = "sun/nio/fs/\\w+FileSystemProvider";

    /** Matches Hadoop's file system classes, except those that pass every change to another file system or the JDK. */
    private static final String REMOTE_FILE_SYSTEM =
            "org/apache/hadoop/fs/Hdfs|(?!org/apache/hadoop/fs/(viewfs/.*|(Filter|Checksum|Abstract|DelegateTo)?FileSystem)$"
                    + "|.*LocalFileSystem$|(java|jdk|sun)/).*FileSystem";

    private static final String REMOTE_CHANGES =
            "(create(NonRecursive|Internal|Symlink|Snapshot|File|MultipartUploader|BulkDelete)?|copyFromLocalFile|append|truncate|concat"
                    + "|rename(Internal|Snapshot)?|delete(Snapshot)?|mkdirs?|set(Owner|Permission|Times|Replication|XAttr|Acl))"
                    + "\\(Z*Lorg/apache/hadoop/fs/Path;.*";

    /** The read-only bit of {@code RandomAccessFile}'s mode. */
    private static final int READ_ONLY = 1;

    private static final Set<OpenOption> WRITING =
            Set.of(StandardOpenOption.WRITE, StandardOpenOption.APPEND, StandardOpenOption.DELETE_ON_CLOSE);

    /**
     * A set of methods to patch, and the check to run at their start.
     *
     * @param applies whether the arguments call for a check at all; most files are only read, and need no look at the
     *     stack
     */
    record Rule(Pattern owner, Pattern method, Predicate<@Nullable Object[]> applies, Consumer<Call> check) {}

    /** Every supported Java has these methods, so a rule that matches nothing means that the guard has a gap. */
    private static final List<Rule> REQUIRED = List.of(
            rule("java/io/FileOutputStream", "open\\(.*", call -> call.changes(1, WRITE)),
            opening(
                    "java/io/RandomAccessFile",
                    "open\\(.*",
                    arguments -> ((int) requireNonNull(arguments[2]) & READ_ONLY) == 0),
            reading("java/io/FileInputStream", "open\\(.*", 1),
            reading("java/io/File", "(exists|isFile|isDirectory|canRead|length|lastModified|normalizedList)\\(.*", 0),
            reading(
                    "java/nio/file/Files",
                    "(exists|notExists|isDirectory|isRegularFile|isReadable|readAttributes|newDirectoryStream)\\(.*",
                    1),
            rule("java/io/File", "(createNewFile|mkdir)\\(.*", call -> call.changes(0, CREATE)),
            rule("java/io/File", "delete(OnExit)?\\(.*", call -> call.changes(0, DELETE)),
            rule("java/io/File", "renameTo\\(.*", call -> moves(call, 0)),
            rule(
                    "java/io/File",
                    "set(LastModified|ReadOnly|Readable|Writable|Executable)\\(.*",
                    call -> call.changes(0, ALTER)),
            rule(
                    "java/io/File",
                    "createTempFile\\(.*Ljava/io/File;\\).*",
                    call -> call.makesTemporaryFile(3, Path::toFile)),
            rule("java/nio/file/TempFileHelper", "create\\(.*", call -> call.makesTemporaryFile(1, path -> path)),
            opening(
                    PROVIDER,
                    "new(Byte|File|AsynchronousFile)Channel\\(.*",
                    arguments -> !Collections.disjoint((Set<?>) requireNonNull(arguments[2]), WRITING)),
            rule(PROVIDER, "create(Directory|SymbolicLink)\\(.*", call -> call.changes(1, CREATE)),
            rule(PROVIDER, "createLink\\(.*", call -> {
                call.changes(1, CREATE);
                call.changes(2, LINK);
            }),
            rule(PROVIDER, "implDelete\\(.*", call -> call.changes(1, DELETE)),
            rule(PROVIDER, "copy\\(.*", call -> {
                call.reads(1);
                call.changes(2, REPLACE);
            }),
            rule(PROVIDER, "move\\(.*", call -> moves(call, 1)),
            rule(
                    HookInstaller.ATTRIBUTE_VIEW,
                    "(set(?!Attribute\\()[A-Z]\\w*|write|delete)\\(.*",
                    call -> call.changes(0, ALTER)),
            rule("sun/nio/ch/Net", "connect\\(.*", Call::connects),
            rule("sun/nio/ch/DatagramChannelImpl", "send\\(.*", Call::connects),
            rule("sun/nio/ch/UnixDomainSockets", "connect\\(.*", Call::connects),
            rule("sun/nio/ch/UnixDomainSockets", "bind\\(.*", call -> call.changes(2, CREATE)),
            rule("java/net/InetAddress", "isReachable\\(.*", Call::connects),
            rule("java/lang/ProcessBuilder", "start\\(\\[.*", Call::startsProcess),
            rule("java/lang/Runtime", "load(Library)?0\\(.*", Call::loadsLibrary));

    private static final Rule THREAD_START = rule("java/lang/(Virtual)?Thread", "start\\(.*", call -> {});

    private static final List<Rule> RULES = Stream.concat(
                    REQUIRED.stream(),
                    Stream.of(THREAD_START, rule(REMOTE_FILE_SYSTEM, REMOTE_CHANGES, Call::changesRemoteFile)))
            .toList();

    /** True while the guard itself runs on a thread, so that its own calls are not checked. */
    private static final ThreadLocal<Boolean> CHECKING = ThreadLocal.withInitial(() -> false);

    private static boolean installed;
    private static volatile boolean checksReads;

    private GuardedCalls() {}

    private static Rule rule(String owner, String method, Consumer<Call> check) {
        return new Rule(Pattern.compile(owner), Pattern.compile(method), arguments -> true, check);
    }

    private static Rule reading(String owner, String method, int file) {
        return new Rule(
                Pattern.compile(owner), Pattern.compile(method), arguments -> checksReads, call -> call.reads(file));
    }

    /** A method whose first argument is a file, which it opens for writing or else for reading. */
    private static Rule opening(String owner, String method, Predicate<@Nullable Object[]> writes) {
        return new Rule(
                Pattern.compile(owner),
                Pattern.compile(method),
                arguments -> checksReads || writes.test(arguments),
                call -> {
                    if (call.has(writes)) {
                        call.changes(1, WRITE);
                    } else {
                        call.reads(1);
                    }
                });
    }

    static void checkReads() {
        checksReads = true;
    }

    private static void moves(Call call, int source) {
        call.changes(source, MOVE);
        call.changes(source + 1, REPLACE);
    }

    /** Patches the methods, once for each JVM. No user code may run if this fails. */
    static synchronized void install(Path scratch) {
        if (installed) {
            return;
        }
        try {
            loadGuardedClasses();
            HookInstaller patcher = new HookInstaller(RULES);
            patcher.install(Agent.load(scratch, GuardedCalls::onCall));
            patcher.requireApplied(REQUIRED);
            installed = true;
        } catch (IOException
                | ReflectiveOperationException
                | UnmodifiableClassException
                | RuntimeException
                | LinkageError e) {
            throw new UserException(
                    "Your code is not run, since it can't be guarded on Java " + Runtime.version() + " (" + e
                            + "). Run it on Java 17, 21 or 25, with the module java.instrument.",
                    e);
        }
    }

    /**
     * Loads classes before patching, since a class first loaded inside a patched method could need that same method.
     */
    private static void loadGuardedClasses() throws ClassNotFoundException {
        new Callers().guard();
        CHECKING.get();
        Files.getFileAttributeView(Path.of(""), java.nio.file.attribute.BasicFileAttributeView.class);
        for (Rule rule : REQUIRED) {
            if (rule.owner.pattern().matches("[\\w/]+")) {
                Class.forName(rule.owner.pattern().replace('/', '.'), false, null);
            }
        }
    }

    static void leaveThreadUnchecked() {
        CHECKING.set(true);
    }

    @SuppressWarnings("ReferenceEquality")
    private static @Nullable Object onCall(Integer index, @Nullable Object[] arguments) {
        Rule rule = RULES.get(index);
        if (CHECKING.get() || !rule.applies.test(arguments)) {
            return null;
        }
        CHECKING.set(true);
        try {
            Callers callers = new Callers();
            Guard guard = callers.guard();
            if (rule == THREAD_START) {
                callers.starts((Thread) requireNonNull(arguments[0]));
            } else if (guard != null) {
                Call call = new Call(guard, callers, arguments);
                rule.check.accept(call);
                return call.result();
            }
            return null;
        } finally {
            CHECKING.set(false);
        }
    }
}
