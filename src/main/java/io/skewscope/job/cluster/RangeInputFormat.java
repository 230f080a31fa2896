package io.skewscope.job.cluster;

import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.JobContext;

/** Splits files as Hadoop does, near their blocks, and leaves the reading to the {@link CountingMapper}. */
public final class RangeInputFormat extends KeylessInputFormat {
    /** The property that lists the files, one on each line, after a + if the file may be split or a - if not. */
    static final String FILES = "skewscope.files";

    private final Set<Path> splittable = new HashSet<>();

    static String describe(URI file, boolean maySplit) {
        return (maySplit ? "+" : "-") + file.toASCIIString();
    }

    /** The files were found already, and a name that looks like a glob must not be expanded again. */
    @Override
    protected List<FileStatus> listStatus(JobContext job) throws IOException {
        List<FileStatus> files = new ArrayList<>();
        for (String line : job.getConfiguration().getRaw(FILES).lines().toList()) {
            Path path = new Path(URI.create(line.substring(1)));
            FileStatus status = path.getFileSystem(job.getConfiguration()).getFileStatus(path);
            files.add(status);
            if (line.startsWith("+")) {
                splittable.add(status.getPath());
            }
        }
        return files;
    }

    @Override
    protected boolean isSplitable(JobContext job, Path file) {
        return splittable.contains(file);
    }
}
