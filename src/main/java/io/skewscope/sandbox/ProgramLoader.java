package io.skewscope.sandbox;

import io.skewscope.base.classes.ClassPaths;
import io.skewscope.base.classes.Connectors;
import java.net.URLClassLoader;
import java.util.List;
import java.util.stream.Stream;

/** Loads a user's classes. Patching the JDK takes time, so it waits until the first of them is about to be defined. */
final class ProgramLoader extends URLClassLoader {
    static {
        registerAsParallelCapable();
    }

    final Guard guard;

    ProgramLoader(List<String> classpath, Guard guard) {
        super(
                ClassPaths.urls(Stream.concat(classpath.stream(), Connectors.ofHome().stream())
                        .toList()),
                ProgramLoader.class.getClassLoader());
        this.guard = guard;
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        if (findResource(name.replace('.', '/') + ".class") != null) {
            GuardedCalls.install(guard.scratch());
        }
        return super.findClass(name);
    }
}
