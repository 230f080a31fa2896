package io.skewscope.base.io;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.base.error.UserException;
import io.skewscope.base.text.Secrets;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.GlobFilter;
import org.apache.hadoop.fs.Path;

/** Files behind Hadoop's {@code FileSystem}, configured by {@code HADOOP_CONF_DIR} and {@code -D}. */
public final class HadoopFiles {

    /** Limits the wait for a first answer, since by default Hadoop retries a silent name node for 15 minutes. */
    private static final int FIRST_ANSWER_SECONDS = 20;

    private final Configuration configuration;

    public HadoopFiles(Map<String, String> properties) {
        configuration = configuration(properties);
    }

    public static Configuration configuration(Map<String, String> properties) {
        Configuration configuration = new Configuration();

        // Our own shutdown hooks still need the file systems, to delete what is half-written.
        configuration.setBoolean("fs.automatic.close", false);
        String folder = System.getenv("HADOOP_CONF_DIR");
        if (folder != null && !folder.isEmpty() && !new File(folder).isDirectory()) {
            throw new UserException("HADOOP_CONF_DIR (" + folder
                    + ") is not a folder. Point it at the cluster's *-site.xml files, or unset it.");
        }
        try {
            for (String name : folder == null || folder.isEmpty() ? List.<String>of() : Sources.SITE_FILES) {
                File file = new File(folder, name);
                if (file.isFile()) {
                    configuration.addResource(new Path(file.toURI()));
                }
            }
            configuration.size(); // Parses the files now, where a fault can be named.
        } catch (RuntimeException e) {
            throw new UserException(
                    "HADOOP_CONF_DIR (" + folder + ") can't be read: " + UserException.reason(e) + ".", e);
        }
        properties.forEach(configuration::set);
        return configuration;
    }

    public Configuration configuration() {
        return configuration;
    }

    /** Returns the path's file system, after checking that it answers. */
    public FileSystem reach(Path path) {
        return firstAnswer(path + ": its name node or file system", () -> {
            FileSystem files = path.getFileSystem(configuration);
            files.exists(new Path("/"));
            return files;
        });
    }

    /** Makes a first call to a cluster's server, with a time limit. The subject names the server in an error. */
    public static <T> T firstAnswer(String subject, Callable<T> call) {
        FutureTask<T> attempt = new FutureTask<>(call);
        Thread thread = new Thread(attempt, "first-answer");
        thread.setDaemon(true);
        thread.start();
        String next = ". Check the address, and that HADOOP_CONF_DIR holds the cluster's *-site.xml files.";
        try {
            return attempt.get(FIRST_ANSWER_SECONDS, TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            String reason =
                    UserException.reason(requireNonNullElse(e.getCause(), e)).replaceFirst("; For more details.*", "");
            throw new UserException(subject + " can't be reached: " + reason + next, e);
        } catch (TimeoutException | InterruptedException e) {
            throw new UserException(subject + " did not answer in " + FIRST_ANSWER_SECONDS + " seconds" + next, e);
        } finally {
            attempt.cancel(true);
        }
    }

    public boolean exists(String uri) {
        Path path = path(uri);
        try {
            return reach(path).exists(path);
        } catch (IOException e) {
            throw UserException.unwritable(uri, e);
        }
    }

    /** Writes a new file under a hidden name and renames it when whole. */
    public void create(String uri, AtomicFile.Body body) {
        Path target = path(uri);
        FileSystem files = reach(target);
        Path unfinished = new Path(target.getParent(), AtomicFile.unfinishedName());
        OnExit cleanUp = new OnExit(() -> deleteQuietly(files, unfinished));
        try (cleanUp) {
            try (OutputStream out = files.create(unfinished, false)) {
                body.writeTo(out);
            }
            if (files.exists(target) || !files.rename(unfinished, target)) {
                throw new IOException("it exists already");
            }
        } catch (IOException e) {
            throw UserException.unwritable(uri, e);
        } finally {
            deleteQuietly(files, unfinished);
        }
    }

    /** Deletes one of our temporary files. A failure is ignored, so that it can't hide an earlier error. */
    public static void deleteQuietly(FileSystem files, Path path) {
        try {
            files.delete(path, true);
        } catch (IOException e) {
            // The file's name is hidden, so no job takes it for data.
        }
    }

    public static Path path(String argument) {
        if (argument.matches("(?is)https?://.*")) {
            throw new UserException(argument + ": data is not read from the web. Download it, or pipe it in as -.");
        }
        try {
            return Sources.isUri(argument)
                    ? new Path(argument)
                    : new Path(new File(argument).getAbsoluteFile().toURI());
        } catch (IllegalArgumentException e) {
            throw new UserException(argument + ": not a valid path: " + UserException.reason(e) + ".", e);
        }
    }

    List<Source> list(String argument) {
        Path pattern = path(argument);
        FileSystem files = reach(pattern);
        try {
            FileStatus[] matches = files.globStatus(pattern);
            if (matches == null) {
                throw new UserException(argument + ": no such file or folder. Check the path.");
            }
            List<Source> found = new ArrayList<>();
            for (FileStatus match : matches) {
                String name = match.getPath().getName();
                if (name.equals(pattern.getName()) || !Sources.isHidden(name)) {
                    collect(files, match, found);
                }
            }
            return found;
        } catch (IOException e) {
            throw UserException.unreadable(argument, e);
        }
    }

    private static void collect(FileSystem files, FileStatus status, List<Source> found) throws IOException {
        if (!status.isDirectory()) {
            found.add(new RemoteFile(files, status));
            return;
        }
        FileStatus[] children = files.listStatus(status.getPath(), child -> !Sources.isHidden(child.getName()));
        Arrays.sort(children);
        for (FileStatus child : children) {
            collect(files, child, found);
        }
    }

    /** Returns any file as a source read through Hadoop, whose streams can seek. */
    public Source source(URI location) throws IOException {
        Path path = new Path(location);
        return source(path.getFileSystem(configuration), path);
    }

    public static Source source(FileSystem files, Path path) throws IOException {
        return new RemoteFile(files, files.getFileStatus(path));
    }

    private record RemoteFile(FileSystem files, FileStatus status) implements Source {
        @Override
        public String name() {
            return Secrets.hidden(status.getPath().toString());
        }

        @Override
        public long size() {
            return status.getLen();
        }

        @Override
        public InputStream open() throws IOException {
            return files.open(status.getPath());
        }

        @Override
        public Optional<URI> location() {
            return Optional.of(status.getPath().toUri());
        }

        @Override
        public Object identity() {
            URI location = status.getPath().toUri();
            return "file".equals(location.getScheme())
                    ? new LocalFile(java.nio.file.Path.of(location)).identity()
                    : location.normalize();
        }

        @Override
        public boolean hasMarkerAbove(int levels, String folder, String fileGlob) {
            try {
                Path above = status.getPath().getParent();
                for (int level = 0; level < levels && above != null; level++, above = above.getParent()) {
                    Path marked = new Path(above, folder);
                    if (files.exists(marked) && files.listStatus(marked, new GlobFilter(fileGlob)).length > 0) {
                        return true;
                    }
                }
                return false;
            } catch (IOException notOurs) {
                // A folder that the user may not read is no part of their table.
                return false;
            }
        }

        @Override
        public Optional<Source> sibling(String fileName) {
            try {
                return Optional.of(source(files, new Path(status.getPath().getParent(), fileName)));
            } catch (FileNotFoundException e) {
                return Optional.empty();
            } catch (IOException e) {
                throw UserException.unreadable(fileName, e);
            }
        }
    }
}
