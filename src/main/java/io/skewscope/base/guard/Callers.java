package io.skewscope.base.guard;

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

/** Who is making a call, as the thread's stack shows: the user's program, one of Hadoop's file systems, or neither. */
final class Callers {
    /** Hidden frames are needed for a method reference, such as {@code File::delete}, which has no other frame of the program's. */
    private static final StackWalker WALKER = StackWalker.getInstance(
            Set.of(StackWalker.Option.RETAIN_CLASS_REFERENCE, StackWalker.Option.SHOW_HIDDEN_FRAMES));

    private static final Pattern JDK_OR_OURS =
            Pattern.compile("(javax?|jdk|(com\\.)?sun|io\\.skewscope\\.base\\.guard)\\..*");
    private static final Pattern ENGINE =
            Pattern.compile("(org\\.apache\\.(hadoop|spark|hive)|io\\.skewscope|scala|org\\.slf4j)\\..*");
    private static final Pattern FILE_SYSTEM = Pattern.compile(
            "(org\\.apache\\.hadoop\\.(fs|hdfs|ozone|crypto)|com\\.google\\.cloud\\.hadoop|com\\.amazon\\.ws\\.emr\\.hadoop\\.fs"
                    + "|io\\.skewscope\\.job\\.jar\\.\\w+\\.Overlay|sun\\.security\\.krb5)\\b.*");
    private static final Pattern LOGGER =
            Pattern.compile("(org\\.apache\\.(logging\\.)?log4j|ch\\.qos\\.logback|java\\.util\\.logging)\\..*");

    /** A thread works for whoever started it, as the threads of an HTTP client do. */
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

    /** Null if the call is not the program's. */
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

    /** A thread of the JVM's common pool goes on to work for anyone, so its starter says nothing of it. */
    void starts(Thread thread) {
        boolean isShared = thread instanceof ForkJoinWorkerThread worker
                && worker.getPool().equals(java.util.concurrent.ForkJoinPool.commonPool());
        STARTERS.put(thread, new Starter(guard(), isFileSystem() && !isShared, place()));
    }

    /** Whether a file system of Hadoop's is at work, or the Kerberos login that it needs. */
    boolean isFileSystem() {
        return starter.isFileSystem || hasFrame(FILE_SYSTEM);
    }

    boolean isLogger() {
        return hasFrame(LOGGER);
    }

    /** Whether the nearest caller outside the JDK is that class or one nested in it. */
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

    /** The subject of a sentence on what the program did. */
    String program() {
        return "The program" + place();
    }

    /**
     * The program's line, as ", at Join.java:12,". Where it calls a library, such as a JDBC driver, that is the innermost line in
     * the packages of its outermost one.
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

    /** For {@code com.acme.etl.Join}, {@code com.acme}. */
    private static String vendor(StackFrame frame) {
        return frame.getDeclaringClass().getPackageName().replaceFirst("^([^.]*\\.[^.]*)\\..*", "$1");
    }
}
