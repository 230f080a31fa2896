package io.skewscope.job.jar.overlay;

import io.skewscope.base.io.FileTrees;
import io.skewscope.sandbox.GuardedJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.commons.io.FileUtils;

/** Keeps what was at each shadow path before it changed, so that a reducer's trial on a sample can be undone. */
public final class Journal {
    private record Entry(Path shadow, Path kept) {}

    private final Path scratch;
    private final Deque<Entry> latestFirst = new ArrayDeque<>();
    private boolean isOn;

    Journal(Path scratch) {
        this.scratch = scratch;
    }

    synchronized boolean isOn() {
        return isOn;
    }

    synchronized void beforeChanging(Path shadow) throws IOException {
        if (isOn) {
            Path kept = Files.createTempDirectory(GuardedJvm.temporaryFolder(scratch), "kept")
                    .resolve("old");
            FileTrees.link(shadow, kept);
            latestFirst.push(new Entry(shadow, kept));
        }
    }

    /** Undoes the changes since the last call. The first call starts the journal. */
    public synchronized void rewind() throws IOException {
        isOn = true;
        for (Entry entry = latestFirst.poll(); entry != null; entry = latestFirst.poll()) {
            FileUtils.deleteQuietly(entry.shadow.toFile());
            FileTrees.link(entry.kept, entry.shadow);
        }
    }
}
