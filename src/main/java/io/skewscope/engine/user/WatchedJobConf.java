package io.skewscope.engine.user;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.engine.JobProperties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/**
 * The configuration that a user's class receives. It records which properties are read, so that a {@code -D} without
 * effect can be reported.
 */
final class WatchedJobConf extends JobConf {
    private @Nullable JobProperties watcher;

    private WatchedJobConf(Configuration base) {
        super(base);
    }

    /** Builds and configures the class as a map task does. */
    static Object instantiate(Class<?> type, UserPartitioner user, int reducers, ClassLoader loader) {
        return ReflectionUtils.newInstance(type, of(user, reducers, loader));
    }

    static JobConf of(UserPartitioner user, int reducers, ClassLoader loader) {
        ClassSpec spec = user.spec();
        WatchedJobConf conf = new WatchedJobConf(user.baseConfiguration());
        conf.setClassLoader(loader);
        conf.setNumReduceTasks(reducers);
        conf.set(
                JobProperties.MAP_KEY_CLASS,
                requireNonNullElse(spec.keyClass(), spec.keyType().className()));
        conf.watcher = user.properties();
        return conf;
    }

    @Override
    public String get(String name) {
        note(name);
        return super.get(name);
    }

    @Override
    public String get(String name, String defaultValue) {
        note(name);
        return super.get(name, defaultValue);
    }

    @Override
    public String getRaw(String name) {
        note(name);
        return super.getRaw(name);
    }

    private void note(String name) {
        if (watcher != null) {
            watcher.markRead(name);
        }
    }
}
