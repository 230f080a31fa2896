package io.skewscope.job.cluster;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.mapreduce.v2.MiniMRYarnCluster;

/** Real HDFS, YARN with one node, and a history server, whose client's configuration is in the folder {@code conf}. */
public final class MiniCluster implements AutoCloseable {
    public final MiniDFSCluster hdfs;
    public final MiniMRYarnCluster yarn;

    /** Each of {@code more} is a property, as NAME=VALUE. */
    public MiniCluster(Path folder, String... more) throws IOException {
        Configuration settings = new Configuration();
        hdfs = new MiniDFSCluster.Builder(settings, folder.resolve("hdfs").toFile()).build();
        FileSystem files = hdfs.getFileSystem();
        Stream.concat(
                        Stream.of(
                                "fs.defaultFS=" + files.getUri(),
                                "yarn.nodemanager.hostname=localhost",
                                "yarn.nodemanager.disk-health-checker.enable=false",
                                "yarn.scheduler.minimum-allocation-mb=512",
                                "yarn.scheduler.capacity.maximum-am-resource-percent=0.5",
                                "yarn.minicluster.yarn.nodemanager.resource.memory-mb=4096",
                                "yarn.app.mapreduce.am.staging-dir=/staging",
                                "yarn.app.mapreduce.am.resource.mb=512",
                                "yarn.app.mapreduce.am.command-opts=-Xmx400m -XX:TieredStopAtLevel=1",
                                "mapreduce.map.memory.mb=512",
                                "mapreduce.reduce.memory.mb=512",
                                "mapreduce.task.io.sort.mb=16",
                                "mapred.child.java.opts=-XX:TieredStopAtLevel=1",
                                "mapreduce.map.speculative=false",
                                "mapreduce.reduce.speculative=false"),
                        Stream.of(more))
                .forEach(setting -> settings.set(
                        setting.substring(0, setting.indexOf('=')), setting.substring(setting.indexOf('=') + 1)));
        yarn = new MiniMRYarnCluster("skewscope", 1);
        yarn.init(settings);
        yarn.start();
        // A mini cluster's tasks take the client's class path, which for the jar is the jar alone. A real one's have
        // Hadoop's first.
        Configuration client = new Configuration(yarn.getConfig());
        client.setBoolean("yarn.is.minicluster", false);
        client.set(
                "mapreduce.application.classpath",
                Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
                        .filter(entry -> entry.endsWith(".jar"))
                        .collect(joining(",")));
        try (OutputStream out = Files.newOutputStream(
                Files.createDirectory(folder.resolve("conf")).resolve("mapred-site.xml"))) {
            client.writeXml(out);
        }
    }

    @Override
    public void close() {
        yarn.stop();
        hdfs.shutdown();
    }
}
