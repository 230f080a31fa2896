package io.skewscope.job.jar.task;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.job.jar.child.RunFolder;
import io.skewscope.job.jar.child.SubmittedJob;
import io.skewscope.job.jar.overlay.Changes;
import io.skewscope.job.jar.overlay.HadoopHooks;
import io.skewscope.sandbox.Child;
import io.skewscope.sandbox.Guard;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.util.ReflectionUtils;

/** A submitted job, as a JVM that runs its tasks finds it in the job's folder. */
record JobFiles(RunFolder folder, SubmittedJob submitted, Guard guard) {
    /** Sets this JVM up for the job's tasks, and puts it under the guard. */
    static JobFiles open(Child child) throws IOException {
        RunFolder folder = new RunFolder(child.folder());
        SubmittedJob submitted = folder.get(SubmittedJob.class).orElseThrow();
        JobFiles job = new JobFiles(folder, submitted, child.guard());
        HadoopHooks.start(new Changes(folder.root(), submitted.workingFolder(), submitted.changes()), child.guard());
        job.furnishWorkingFolder();
        child.guard().coverWholeJvm();
        return job;
    }

    /** Returns the job's own configuration, as a task on this machine needs it. */
    JobConf configuration(int reducers) throws IOException {
        JobConf conf = new JobConf(false);
        conf.addResource(new org.apache.hadoop.fs.Path(folder.jobFile().toUri()));
        conf.setNumReduceTasks(reducers);
        submitted.cachePlaces(folder).forEach(conf::set);
        conf.setBoolean(MRJobConfig.MR_ENCRYPTED_INTERMEDIATE_DATA, false);
        conf.setBoolean("mapreduce.shuffle.ssl.enabled", false);
        conf.setInt("mapreduce.task.skip.start.attempts", Integer.MAX_VALUE);
        // An object store's own committer would go around the overlay.
        conf.set(
                "mapreduce.outputcommitter.factory.class",
                "org.apache.hadoop.mapreduce.lib.output.FileOutputCommitterFactory");
        Credentials credentials =
                Credentials.readTokenStorageFile(folder.credentials().toFile(), conf);
        conf.getCredentials().addAll(credentials);
        UserGroupInformation.getCurrentUser().addCredentials(credentials);
        return conf;
    }

    /**
     * Puts the cache files in the tasks' working folder. A job for the local runner also gets links to the files in the
     * user's folder, which it would see under that runner.
     */
    private void furnishWorkingFolder() throws IOException {
        for (SubmittedJob.CacheFile file : submitted.cache()) {
            Path copy = folder.root().resolve(file.copy());
            Path link = folder.work().resolve(file.link()).normalize();
            if (link.startsWith(folder.work())) {
                if (!Files.exists(link)) {
                    place(copy.toFile(), link.toFile(), file.archive());
                }
                HadoopHooks.changes().link(file.link(), link);
            }
        }
        String[] users = submitted.isLocal() ? new File(submitted.workingFolder()).list() : null;
        for (String name : requireNonNullElse(users, new String[0])) {
            if (!Files.exists(folder.work().resolve(name), LinkOption.NOFOLLOW_LINKS)) {
                Files.createSymbolicLink(folder.work().resolve(name), Path.of(submitted.workingFolder(), name));
            }
        }
    }

    private static void place(File copy, File link, boolean archive) throws IOException {
        Files.createDirectories(link.toPath().resolveSibling(""));
        if (archive && copy.getName().matches("(?i).*\\.(zip|jar)")) {
            FileUtil.unZip(copy, link);
        } else if (archive && copy.getName().matches("(?i).*\\.(tar|tgz|tar\\.gz)")) {
            FileUtil.unTar(copy, link);
        } else {
            FileUtil.setExecutable(copy, true);
            Files.createSymbolicLink(link.toPath(), copy.toPath());
        }
    }

    /** Returns the mapper of each map, by its number, if {@code MultipleInputs} gives each split its own. */
    Map<Integer, String> mappers(JobConf ofATask) throws IOException, ReflectiveOperationException {
        Map<Integer, String> mappers = new HashMap<>();
        byte[] splits = Files.readAllBytes(folder.splitFile());
        DataInputBuffer in = new DataInputBuffer();
        for (int map = 0; map < submitted.splits().size(); map++) {
            int offset = (int) submitted.splits().get(map).offset();
            in.reset(splits, offset, splits.length - offset);
            String type = Text.readString(in);
            // Neither API's class for such a split is public.
            if (type.matches("org\\.apache\\.hadoop\\..*\\.TaggedInputSplit")) {
                Writable split = (Writable) ReflectionUtils.newInstance(ofATask.getClassByName(type), ofATask);
                split.readFields(in);
                mappers.put(map, ((Class<?>) FieldUtils.readField(split, "mapperClass", true)).getName());
            }
        }
        return mappers;
    }

    static boolean writesFiles(JobConf conf) {
        return conf.get(org.apache.hadoop.mapreduce.lib.output.FileOutputFormat.OUTDIR) != null;
    }
}
