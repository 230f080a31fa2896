package io.skewscope.input.profile;

import java.util.List;

/**
 * The results of running a job's map tasks, apart from the keys. The component names are part of the profile format.
 *
 * @param program the jar's name
 * @param reducers the number of reducers that the maps partitioned for
 * @param maps the job's total number of map tasks, of which a sample runs only some
 * @param scale the size of the whole input divided by the input of the maps that ran
 * @param inputBytes the size of all splits
 * @param inputRecords the input records of the maps that ran; the later components also cover only those maps
 * @param shuffleBytes the bytes for each reducer, or empty if they were not measured
 * @param combinedInParts whether a map ran the combiner on several spills
 */
public record MapRun(
        String program,
        String jobName,
        int reducers,
        int maps,
        int mapsRun,
        double scale,
        long inputBytes,
        long inputRecords,
        long outputRecords,
        List<Long> shuffleBytes,
        boolean hasCombiner,
        boolean combinedInParts) {}
