package io.skewscope.job.jar.overlay;

import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells from the stack whether the program's own code is reading through a Hadoop file system. */
final class ProgramReads {
    /** The classes through which a call reaches the overlay, whoever makes it. */
    private static final Pattern ON_THE_WAY =
            Pattern.compile("(java|org\\.apache\\.hadoop\\.(fs|io|util)|io\\.skewscope\\.job\\.jar\\.overlay)\\..*");

    private static final Pattern NOT_THE_PROGRAM =
            Pattern.compile("(org\\.apache\\.hadoop\\.(?!examples)|io\\.skewscope\\.).*");

    /** Most drivers test for the next job's folder and delete it, which needs no earlier job's result. */
    private static final Pattern NO_READ = Pattern.compile("exists|localPlaceOf|(delete|rename|mkdirs|create).*");

    private ProgramReads() {}

    static boolean isOne() {
        for (StackWalker.StackFrame frame : StackWalker.getInstance().walk(Stream::toList)) {
            if (!ON_THE_WAY.matcher(frame.getClassName()).matches()) {
                return !NOT_THE_PROGRAM.matcher(frame.getClassName()).matches();
            }
            if (NO_READ.matcher(frame.getMethodName()).matches()) {
                return false;
            }
        }
        return false;
    }
}
