package io.skewscope.sandbox;

import java.lang.StackWalker.StackFrame;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds from the thread's stack who is making a call: the user's program, a Hadoop file system, or neither. */
final class Callers {
    /**
     * Shows hidden frames, since a method reference such as {@code File::delete} leaves no other frame of the program
     * on the stack.
     */
    private static final StackWalker WALKER = StackWalker.getInstance(
            Set.of(StackWalker.Option.RETAIN_CLASS_REFERENCE, StackWalker.Option.SHOW_HIDDEN_FRAMES));

    private static final Pattern JDK_OR_OURS =
            Pattern.compile("(javax?|jdk|(com\\.)?sun|io\\.skewscope\\.sandbox)\\..*");
    private static final Pattern ENGINE =
            Pattern.compile("(org\\.apache\\.(hadoop|spark|hive)|io\\.skewscope|scala|org\\.slf4j)\\..*");
    /** Matches the types that a Hadoop file system, its streams and its listings extend or implement. */
    private static final Pattern FILE_SYSTEM =
            Pattern.compile("org\\.apache\\.hadoop\\.fs\\.((Abstract)?FileSystem|FSInputStream|RemoteIterator)");

    /** Matches the Kerberos login that a file system needs, and Spark's transport, which also loads a function's classes. */
    private static final Pattern TRANSPORT =
            Pattern.compile("(sun\\.security\\.krb5|org\\.apache\\.spark\\.network)\\..*");

    private static final ClassValue<Boolean> IS_FILE_SYSTEM = Subtypes.of(FILE_SYSTEM);

    private static final Pattern LOGGER =
            Pattern.compile("(org\\.apache\\.(logging\\.)?log4j|ch\\.qos\\.logback|java\\.util\\.logging)\\..*");

    /** Records who started each thread, since threads such as an HTTP client's work on their starter's behalf. */
    private static final Map<Thread, Starter> STARTERS = Collections.synchronizedMap(new WeakHashMap<>());

    private static volatile @Nullable Guard ofWholeJvm;
    private static volatile Function<StackFrame, @Nullable Guard> ofFrame = frame -> null;

    private record Starter(@Nullable Guard guard, boolean isFileSystem, String place) {}

    private final List<StackFrame> frames = WALKER.walk(Stream::toList);
    private final Starter starter = STARTERS.getOrDefault(Thread.currentThread(), new Starter(null, false, ""));

    static void guardAll(Guard guard) {
        ofWholeJvm = guard;
    }

    static void guard(Predicate<StackFrame> isProgram, Guard guard) {
        ofFrame = frame -> isProgram.test(frame) ? guard : null;
    }

    /** Returns the guard for this call, or null if the call does not come from the user's program. */
    @Nullable
    Guard guard() {
        Guard guard = ofWholeJvm;
        for (int at = 0; guard == null && at < frames.size(); at++) {
            guard = guardOf(frames.get(at));
        }
        return guard != null ? guard : starter.guard;
    }

    private static @Nullable Guard guardOf(StackFrame frame) {
        ClassLoader loader = frame.getDeclaringClass().getClassLoader();
        while (loader != null && !(loader instanceof ProgramLoader)) {
            loader = loader.getParent();
        }
        return loader instanceof ProgramLoader program ? program.guard : ofFrame.apply(frame);
    }

    /**
     * Records the caller as the thread's starter. A thread of the common pool later works for anyone, so it does not
     * inherit a file system's exemption.
     */
    void starts(Thread thread) {
        boolean isShared = thread instanceof ForkJoinWorkerThread worker
                && worker.getPool().equals(java.util.concurrent.ForkJoinPool.commonPool());
        STARTERS.put(thread, new Starter(guard(), isFileSystem() && !isShared, place()));
    }

    /** Returns whether the call comes from a Hadoop file system, or from the transport that it or the engine needs. */
    boolean isFileSystem() {
        return starter.isFileSystem || hasFrame(TRANSPORT) || isInFileSystem();
    }

    /** Returns whether a Hadoop file system is on this thread's own stack. A class of its package alone is not one. */
    boolean isInFileSystem() {
        return frames.stream().map(StackFrame::getDeclaringClass).anyMatch(IS_FILE_SYSTEM::get);
    }

    boolean isLogger() {
        return hasFrame(LOGGER);
    }

    /** Returns whether the nearest caller outside the JDK is the named class or one nested in it. */
    boolean isDirectly(String className) {
        return frames.stream()
                .map(StackFrame::getClassName)
                .filter(JDK_OR_OURS.asMatchPredicate().negate())
                .limit(1)
                .anyMatch(name -> name.equals(className) || name.startsWith(className + "$"));
    }

    private boolean hasFrame(Pattern className) {
        return frames.stream().map(StackFrame::getClassName).anyMatch(className.asMatchPredicate());
    }

    static boolean isProgram(Class<?> type) {
        return !JDK_OR_OURS.matcher(type.getName()).matches()
                && !ENGINE.matcher(type.getName()).matches();
    }

    /** Returns the subject for an error message, such as "The program, at Join.java:12,". */
    String program() {
        return "The program" + place();
    }

    /**
     * Returns the program's source line, as ", at Join.java:12,". To skip libraries such as a JDBC driver, it takes the
     * innermost frame with the same {@link #vendor} as the program's outermost frame.
     */
    String place() {
        List<StackFrame> own = frames.stream()
                .filter(frame -> frame.getLineNumber() > 0 && isProgram(frame.getDeclaringClass()))
                .toList();
        return own.stream()
                .filter(frame -> vendor(frame).equals(vendor(own.get(own.size() - 1))))
                .findFirst()
                .map(frame -> ", at " + frame.getFileName() + ":" + frame.getLineNumber() + ",")
                .orElse(starter.place);
    }

    /** Returns the first two parts of the package name: {@code com.acme} for {@code com.acme.etl.Join}. */
    private static String vendor(StackFrame frame) {
        return frame.getDeclaringClass().getPackageName().replaceFirst("^([^.]*\\.[^.]*)\\..*", "$1");
    }
}
