package io.skewscope.base.classes;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import java.io.File;
import java.net.URL;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.lang3.function.Failable;

/** A user's jars and folders of classes. */
public final class ClassPaths {
    private ClassPaths() {}

    /** Splits class paths, written as for {@code java}, into their entries. */
    public static List<String> split(List<String> paths) {
        return paths.stream()
                .flatMap(path -> Arrays.stream(path.split(File.pathSeparator)))
                .filter(entry -> !entry.isEmpty())
                .toList();
    }

    /** Returns the entries as absolute paths. As for {@code java}, {@code lib/*} means every jar in the folder. */
    public static List<String> expanded(List<String> entries) {
        List<String> paths = new ArrayList<>();
        for (String entry : entries) {
            File file = new File(entry);
            File[] jars = file.getName().equals("*")
                    ? file.getAbsoluteFile().getParentFile().listFiles((folder, name) -> name.endsWith(".jar"))
                    : null;
            if (jars == null && !file.exists()) {
                throw new UserException("%s %s: no such jar or folder. Check the path.", Setting.CLASSPATH, entry);
            }
            Arrays.stream(jars == null ? new File[] {file} : jars)
                    .map(File::getAbsolutePath)
                    .sorted()
                    .forEach(paths::add);
        }
        return paths;
    }

    public static String simpleName(String className) {
        return className.replaceFirst(".*[.$]", "");
    }

    /** Splits and expands class paths, passing over the entries that don't exist, as {@code java} does. */
    public static List<String> existing(List<String> paths) {
        return expanded(split(paths).stream()
                .filter(entry -> new File(entry.replaceFirst("\\*$", "")).exists())
                .toList());
    }

    public static URL[] urls(List<String> entries) {
        return entries.stream()
                .map(entry -> Failable.get(() -> new File(entry).toURI().toURL()))
                .toArray(URL[]::new);
    }
}
