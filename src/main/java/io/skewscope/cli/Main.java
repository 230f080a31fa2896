package io.skewscope.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.skewscope.base.io.OnExit;
import io.skewscope.cli.terminal.Terminal;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Arrays;

/** The entry point. It owns the process's streams, so that nothing but a report ever reaches stdout. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        configure();
        Terminal terminal = Terminal.ofProcess();
        // Users' classes and Hadoop print freely. With --debug that goes to stderr, and otherwise nowhere.
        PrintStream others = Arrays.asList(arguments).contains("--debug")
                ? System.err
                : new PrintStream(OutputStream.nullOutputStream(), false, UTF_8);
        System.setOut(others);
        System.setErr(others);
        WarmUp.startFor(arguments);
        int exitCode = Skewscope.run(arguments, terminal);
        if (OnExit.isHeld()) {
            Runtime.getRuntime().halt(exitCode);
        }
        System.exit(exitCode);
    }

    static void configure() {
        // Java 22 to 24 have a console even when a stream is piped.
        System.setProperty("jdk.console", "java.base");
        // Silences Java 24's warning about Hadoop's and Parquet's use of Unsafe.
        System.setProperty("sun.misc.unsafe.memory.access", "allow");
        // No option has these types, and picocli would load their classes at each start.
        System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
        // Picocli's search for Groovy closures would open the jar. A start from a class-data archive otherwise need not
        // read its 40,000 entries.
        System.setProperty("picocli.disable.closures", "true");
    }
}
