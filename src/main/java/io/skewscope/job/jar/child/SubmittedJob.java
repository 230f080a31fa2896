package io.skewscope.job.jar.child;

import static java.util.stream.Collectors.joining;

import io.skewscope.job.jar.overlay.Changes;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * A job that a driver submitted. Relative paths are resolved against the {@link RunFolder}.
 *
 * @param workingFolder the user's working folder
 * @param changes what the driver believed it had done when it submitted the job
 */
public record SubmittedJob(
        Map<String, String> properties,
        List<String> classpath,
        List<Split> splits,
        List<CacheFile> cache,
        String workingFolder,
        Changes.Notes changes)
        implements Serializable {
    /** One input split. The offset is the position of its description in the split file. */
    public record Split(String name, long offset, long length, List<String> hosts) implements Serializable {}

    /** One file of the distributed cache. The link is its name in a task's working folder. */
    public record CacheFile(String link, String copy, boolean archive) implements Serializable {}

    public String name() {
        return properties.getOrDefault("mapreduce.job.name", "");
    }

    /** Whether Hadoop's local runner would run this job. */
    public boolean isLocal() {
        return properties.getOrDefault("mapreduce.framework.name", "local").equals("local");
    }

    public List<String> classpathIn(RunFolder folder) {
        return classpath.stream()
                .map(entry -> folder.root().resolve(entry).toString())
                .toList();
    }

    /** Returns the properties that give a task the locations of its cache files. */
    public Map<String, String> cachePlaces(RunFolder folder) {
        return cache.stream()
                .collect(Collectors.groupingBy(
                        file -> "mapreduce.job.cache.local." + (file.archive ? "archives" : "files"),
                        Collectors.mapping(
                                file -> folder.work().resolve(file.link).toString(), joining(","))));
    }
}
