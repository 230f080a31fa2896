package io.skewscope.engine.classes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import java.io.File;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;

/** Compiles a user's {@code .java} file, and the neighbouring sources that it needs, against Hadoop. */
public final class SourceCompiler {
    private static final Pattern PACKAGE = Pattern.compile("(?m)^\\W*?package\\s+([\\p{L}\\p{N}_$.]+)\\s*;");
    private static final int ERRORS_SHOWN = 5;

    private SourceCompiler() {}

    /** Compiles the file and returns the full name of its class. */
    public static String compile(Path file, List<String> classpath, Path output) {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        if (compiler == null) {
            throw new UserException(
                    "%s: this Java has no compiler. Run Skewscope on a JDK, or compile the class yourself and pass"
                            + " its name with %s.",
                    file, Setting.CLASSPATH);
        }
        DiagnosticCollector<JavaFileObject> problems = new DiagnosticCollector<>();
        try (StandardJavaFileManager files = compiler.getStandardFileManager(problems, Locale.ROOT, UTF_8)) {
            // Editors on Windows may start a file with a BOM, which javac rejects.
            String text = IOUtils.toString(
                    BOMInputStream.builder()
                            .setByteArray(Files.readAllBytes(file))
                            .get(),
                    UTF_8);
            Matcher declared = PACKAGE.matcher(text);
            String packagePrefix = declared.find() ? declared.group(1) + "." : "";
            Path folder = file.toAbsolutePath().resolveSibling("");
            Path root = folder.resolve("../".repeat((int) packagePrefix
                            .chars()
                            .filter(letter -> letter == '.')
                            .count()))
                    .normalize();
            Path sourceRoot = root.resolve(packagePrefix.replace('.', '/')).equals(folder.normalize()) ? root : folder;
            List<String> options = List.of(
                    "-proc:none",
                    "-nowarn",
                    "-Xprefer:source",
                    "-d",
                    output.toString(),
                    "-sourcepath",
                    sourceRoot.toString(),
                    "-classpath",
                    String.join(File.pathSeparator, classpath)
                            + File.pathSeparator
                            + System.getProperty("java.class.path"));
            JavaFileObject source = new SimpleJavaFileObject(file.toUri(), JavaFileObject.Kind.SOURCE) {
                @Override
                public CharSequence getCharContent(boolean ignoreEncodingErrors) {
                    return text;
                }
            };
            if (!compiler.getTask(new StringWriter(), files, problems, options, null, List.of(source))
                    .call()) {
                throw new UserException(
                        "%s does not compile. Correct it, or add what it needs to %s.\n%s",
                        file, Setting.CLASSPATH, errors(problems));
            }
            return packagePrefix + String.valueOf(file.getFileName()).replaceFirst("\\.java$", "");
        } catch (IOException e) {
            throw UserException.unreadable(file.toString(), e);
        }
    }

    private static String errors(DiagnosticCollector<JavaFileObject> problems) {
        return problems.getDiagnostics().stream()
                .filter(problem -> problem.getKind() == Diagnostic.Kind.ERROR)
                .limit(ERRORS_SHOWN)
                .map(problem -> "  "
                        + (problem.getSource() == null
                                ? ""
                                : new File(problem.getSource().getName()).getName() + ":" + problem.getLineNumber()
                                        + ": ")
                        + problem.getMessage(Locale.ROOT).replaceAll("\\s*\\R\\s*", "; "))
                .collect(joining("\n"));
    }
}
