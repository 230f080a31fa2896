package io.skewscope.base.io;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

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
}
