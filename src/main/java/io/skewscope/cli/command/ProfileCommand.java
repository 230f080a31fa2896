package io.skewscope.cli.command;

import io.skewscope.base.classes.ClassPaths;
import io.skewscope.cli.option.Converters;
import io.skewscope.cli.option.GuardOptions;
import io.skewscope.cli.option.InputOptions;
import io.skewscope.cli.option.JarOptions;
import io.skewscope.cli.option.KeyOptions;
import io.skewscope.cli.option.QueryOptions;
import io.skewscope.cli.terminal.ReportOutput;
import io.skewscope.cli.terminal.Terminal;
import io.skewscope.command.Profile;
import io.skewscope.command.result.Result;
import io.skewscope.engine.PartitionRequest;
import io.skewscope.engine.partition.Sampling;
import io.skewscope.job.JobOverrides;
import io.skewscope.job.JobSource;
import io.skewscope.job.JoinRequest;
import io.skewscope.job.OutputFile;
import io.skewscope.job.ShuffleRequest;
import io.skewscope.job.Workspace;
import io.skewscope.report.ReportFormat;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "profile",
        description = "Count the keys once, here or on the cluster, and reuse the counts.",
        footer = {
            "%nExamples:",
            "  skewscope profile -o join.profile --jar app.jar -- com.acme.Join in out",
            "  skewscope profile orders.csv --key city -o orders.profile.gz",
            "  skewscope profile hdfs:///data/orders --key city -o orders.profile.gz \\",
            "      --engine mapreduce -D mapreduce.job.queuename=adhoc"
        })
public final class ProfileCommand extends ReportingCommand {
    @Parameters(arity = "0..*", paramLabel = "INPUT", description = InputOptions.PATHS)
    List<String> paths = new ArrayList<>();

    @Option(
            names = {"-o", "--output"},
            required = true,
            paramLabel = "PATH",
            order = 2,
            description = "The profile to write, here or on HDFS. A name ending in .gz or .zst compresses it.")
    String path = "";

    @Option(
            names = "--engine",
            paramLabel = "E",
            order = 3,
            converter = Converters.CountingEngines.class,
            completionCandidates = Converters.CountingEngines.class,
            description = "local (the default), or mapreduce to count on the cluster that HADOOP_CONF_DIR names.")
    JobSource.Counting engine = JobSource.Counting.LOCAL;

    @Option(names = "--force", order = 4, description = "Replace a local file. The mapreduce engine never does.")
    boolean force;

    @Option(
            names = "--format",
            paramLabel = "F",
            order = 60,
            converter = Converters.Formats.class,
            description = "Of the summary: text, json or csv.")
    ReportFormat format = ReportFormat.TEXT;

    @Mixin
    GuardOptions guard = new GuardOptions();

    @Mixin
    InputOptions input = new InputOptions();

    @Mixin
    KeyOptions key = new KeyOptions();

    @Mixin
    JarOptions jar = new JarOptions();

    @Mixin
    QueryOptions query = new QueryOptions();

    @Option(names = "--classpath", paramLabel = "PATH", order = 41, description = "With --jar, the job's other jars.")
    List<String> classpath = new ArrayList<>();

    @Override
    Result run(Workspace workspace, Terminal terminal) {
        PartitionRequest own = new PartitionRequest(
                null, key.request(null), List.of(), null, Sampling.USUAL, ClassPaths.split(classpath));
        JobOverrides overrides = new JobOverrides(own, ShuffleRequest.AS_COUNTED, JoinRequest.NONE);
        JobSource source = query.source(paths, input, jar, overrides);
        return Profile.run(new Profile.Request(source, new OutputFile(path, force), engine), workspace);
    }

    @Override
    ReportOutput reportOutput() {
        return new ReportOutput(format, null, false, null, null).withoutHtml();
    }
}
