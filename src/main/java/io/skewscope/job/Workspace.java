package io.skewscope.job;

import io.skewscope.base.classes.ClassPaths;
import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.io.Progress;
import io.skewscope.base.io.ScratchFolder;
import io.skewscope.base.io.Sources;
import io.skewscope.engine.JobProperties;
import io.skewscope.engine.PartitionRequest;
import io.skewscope.engine.ShuffleSetup;
import io.skewscope.engine.partition.Watchdog;
import io.skewscope.key.KeySchema;
import io.skewscope.key.count.BlockStore;
import io.skewscope.sandbox.Allowance;
import io.skewscope.sandbox.Guard;
import io.skewscope.sandbox.Subject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The resources that one run of a command uses. Closing the workspace removes its temporary files. */
public final class Workspace implements AutoCloseable {
    private final Sources sources;
    private final Progress progress;
    private final Path tempDir;

    private final BlockStore store;
    private final Watchdog watchdog;
    private @Nullable ScratchFolder scratch;

    public Workspace(Sources sources, Progress progress, Set<Allowance> allowed) {
        tempDir = sources.tempDir();
        if (!Files.isDirectory(tempDir)) {
            throw new UserException(
                    "%s: no such folder for temporary files. Create it, or name another with %s.",
                    tempDir, Setting.TEMP_DIR);
        }
        this.sources = sources;
        this.progress = progress;

        store = new BlockStore(tempDir);
        watchdog = new Watchdog(new Guard(Subject.CLASSES, this::scratch, allowed, why -> {}));
        sources.uses().readsClasses(ClassPaths.split(List.of(System.getProperty("java.class.path"))));
        Optional.ofNullable(System.getenv("HADOOP_CONF_DIR"))
                .ifPresent(folder ->
                        Sources.SITE_FILES.forEach(name -> sources.uses().mayRead(folder + "/" + name)));
    }

    public Sources sources() {
        return sources;
    }

    public Progress progress() {
        return progress;
    }

    public BlockStore store() {
        return store;
    }

    public Guard guard() {
        return watchdog.guard();
    }

    public Watchdog watchdog() {
        return watchdog;
    }

    /** The properties that the user typed with {@code -D}. */
    public JobProperties properties() {
        return new JobProperties(Map.of(), sources.properties());
    }

    public ShuffleSetup setup(PartitionRequest request, KeySchema schema, JobProperties properties) {
        sources.uses().readsClasses(ClassPaths.existing(request.classpath()));
        return new ShuffleSetup(request, schema, properties, sources, watchdog, this::scratch);
    }

    public synchronized Path scratch() {
        if (scratch == null) {
            scratch = new ScratchFolder(tempDir);
        }
        return scratch.path();
    }

    @Override
    public synchronized void close() {
        store.close();
        if (scratch != null) {
            scratch.close();
        }
    }
}
