package io.skewscope.base.guard;

import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;

/** Loads a user's classes. Patching the JDK takes time, so it waits until the first of them is about to be defined. */
final class ProgramLoader extends URLClassLoader {
    static {
        registerAsParallelCapable();
    }

    final Guard guard;

    ProgramLoader(List<String> classpath, Guard guard) {
        super(classpath.stream().map(ProgramLoader::url).toArray(URL[]::new), ProgramLoader.class.getClassLoader());
        this.guard = guard;
    }

    private static URL url(String entry) {
        try {
            return Path.of(entry).toUri().toURL();
        } catch (MalformedURLException e) {
            throw new UserException(Message.of("%s %s: not a valid path.", Setting.CLASSPATH, entry), e);
        }
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        if (findResource(name.replace('.', '/') + ".class") != null) {
            GuardedCalls.install(guard.scratch());
        }
        return super.findClass(name);
    }
}
