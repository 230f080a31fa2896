import java.io.BufferedReader;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.mapred.JobClient;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat;
import org.apache.hadoop.mapreduce.lib.jobcontrol.ControlledJob;
import org.apache.hadoop.mapreduce.lib.jobcontrol.JobControl;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/** {@code Chain STORY IN OUT}: drivers of several jobs over lines of a key, a tab and a value. */
public class Chain {
    /** Swaps keys and values, so that the next job has other loads. */
    public static class Swap extends Reducer<Text, Text, Text, Text> {
        @Override
        protected void reduce(Text key, Iterable<Text> values, Context context) throws IOException, InterruptedException {
            for (Text value : values) {
                context.write(value, key);
            }
        }
    }

    public static class Broken extends Reducer<Text, Text, Text, Text> {
        @Override
        protected void reduce(Text key, Iterable<Text> values, Context context) {
            throw new IllegalStateException("this reducer is broken");
        }
    }

    /** Keys every record by the first word of an earlier job's output, whose path no property has. */
    public static class Lookup extends Mapper<Text, Text, Text, Text> {
        private final Text first = new Text();

        @Override
        protected void setup(Context context) throws IOException {
            Path earlier = new Path(context.getConfiguration().get("base") + "-1/part-r-00000");
            try (BufferedReader lines = new BufferedReader(new InputStreamReader(FileSystem.get(context.getConfiguration()).open(earlier)))) {
                first.set(lines.readLine().split("\t")[0]);
            }
        }

        @Override
        protected void map(Text key, Text value, Context context) throws IOException, InterruptedException {
            context.write(first, value);
        }
    }

    /** Leaves the number of its groups in a file beside the job's output, which must not exist yet. */
    public static class Tally extends Reducer<Text, Text, Text, Text> {
        private int groups;

        @Override
        protected void reduce(Text key, Iterable<Text> values, Context context) {
            groups++;
        }

        @Override
        protected void cleanup(Context context) throws IOException {
            Configuration conf = context.getConfiguration();
            try (java.io.OutputStream side = FileSystem.get(conf).create(new Path(conf.get("base") + "-side"), conf.getBoolean("replace", false))) {
                side.write(Integer.toString(groups).getBytes());
            }
        }
    }

    public static class Plain implements WritableComparable<Plain> {
        private String country = "";
        private int salt;

        public void write(DataOutput out) throws IOException {
            out.writeUTF(country);
            out.writeInt(salt);
        }

        public void readFields(DataInput in) throws IOException {
            country = in.readUTF();
            salt = in.readInt();
        }

        public int compareTo(Plain other) {
            return country.compareTo(other.country);
        }

        @Override
        public int hashCode() {
            return country.hashCode();
        }
    }

    public static class Identified extends Mapper<Text, Text, Plain, LongWritable> {
        @Override
        protected void map(Text key, Text value, Context context) throws IOException, InterruptedException {
            Plain plain = new Plain();
            plain.country = value.toString();
            plain.salt = context.getCredentials().getSecretKey(new Text("salt"))[0] + context.getJobID().getId();
            context.write(plain, new LongWritable());
        }
    }

    public static class KnowsItsJob extends KeyValueTextInputFormat {
        @Override
        public List<org.apache.hadoop.mapreduce.InputSplit> getSplits(org.apache.hadoop.mapreduce.JobContext job) throws IOException {
            job.getConfiguration().set("id", job.getJobID().toString());
            return super.getSplits(job);
        }
    }

    private static final Configuration CONF = new Configuration();

    private static Job job(String name, int reducers, String in, String out) throws IOException {
        Job job = Job.getInstance(CONF, name);
        job.setJarByClass(Chain.class);
        job.setInputFormatClass(KeyValueTextInputFormat.class);
        job.setReducerClass(Swap.class);
        job.setOutputKeyClass(Text.class);
        job.setOutputValueClass(Text.class);
        job.setNumReduceTasks(reducers);
        FileInputFormat.addInputPath(job, new Path(in));
        FileOutputFormat.setOutputPath(job, new Path(out));
        return job;
    }

    public static void main(String[] args) throws Exception {
        String in = args[1];
        String out = args[2];
        CONF.set("base", out);
        CONF.setInt("mapreduce.client.progressmonitor.pollinterval", 50);
        CONF.setInt("mapreduce.client.completion.pollinterval", 50);
        CONF.setInt("mapreduce.task.io.sort.mb", 4);
        FileSystem files = FileSystem.get(CONF);
        Job first = job("first", 3, in, out + "-1");
        Job second = job("second", 4, out + "-1", out);
        switch (args[0]) {
            case "counters" -> {
                first.waitForCompletion(true);
                second.setNumReduceTasks((int) first.getCounters().findCounter(TaskCounter.REDUCE_INPUT_GROUPS).getValue() / 1000);
                second.waitForCompletion(false);
                files.delete(new Path(out + "-1"), true);
            }
            case "stream", "lines", "listing", "process" -> {
                first.setNumReduceTasks(1);
                first.waitForCompletion(true);
                java.io.File part = new java.io.File(out + "-1/part-r-00000");
                long lines = switch (args[0]) {
                    case "stream" -> new java.io.BufferedReader(new java.io.FileReader(part)).lines().count();
                    case "lines" -> Files.readAllLines(part.toPath()).size();
                    case "listing" -> Files.readAllLines(part.getParentFile().listFiles(file -> file.getName().startsWith("part"))[0].toPath()).size();
                    default -> new ProcessBuilder("sh", "-c", "cat " + out + "-1/part*").start().inputReader().lines().count();
                };
                job("second", (int) lines / 1000, in, out).waitForCompletion(true);
            }
            case "loop" -> {
                first.waitForCompletion(true);
                for (int round = 0; round < 2; round++) {
                    job("round" + round, 4, out + "-1", out).waitForCompletion(true);
                    files.delete(new Path(out + "-1"), true);
                    files.rename(new Path(out), new Path(out + "-1"));
                }
            }
            case "temporary" -> {
                String between = Files.createTempDirectory("chain").resolve("between").toString();
                job("first", 3, in, between).waitForCompletion(true);
                job("second", 4, between, out).waitForCompletion(true);
                files.delete(new Path(between), true);
            }
            case "control" -> {
                ControlledJob before = new ControlledJob(first, null);
                JobControl control = new JobControl("both");
                control.addJobCollection(List.of(before, new ControlledJob(second, List.of(before))));
                new Thread(control).start();
                while (!control.allFinished()) {
                    Thread.sleep(50);
                }
                control.stop();
            }
            case "old" -> {
                first.setNumReduceTasks(0);
                first.waitForCompletion(true);
                JobConf old = new JobConf(CONF, Chain.class);
                old.setInputFormat(org.apache.hadoop.mapred.KeyValueTextInputFormat.class);
                old.setMapperClass(org.apache.hadoop.mapred.lib.InverseMapper.class);
                old.setOutputKeyClass(Text.class);
                old.setNumReduceTasks(2);
                for (int round = 1; round < 3; round++) {
                    old.setJobName("old" + round);
                    org.apache.hadoop.mapred.FileInputFormat.setInputPaths(old, out + "-" + round);
                    org.apache.hadoop.mapred.FileOutputFormat.setOutputPath(old, new Path(out + "-" + (round + 1)));
                    JobClient.runJob(new JobConf(old));
                }
            }
            case "lookup" -> {
                first.setNumReduceTasks(1);
                first.waitForCompletion(true);
                Job reader = job("second", 4, in, out);
                reader.setMapperClass(Lookup.class);
                reader.waitForCompletion(true);
            }
            case "side", "stale" -> {
                first.getConfiguration().setBoolean("replace", args[0].equals("stale"));
                first.setNumReduceTasks(1);
                first.setReducerClass(Tally.class);
                first.waitForCompletion(true);
                try (BufferedReader side = new BufferedReader(new InputStreamReader(files.open(new Path(out + "-side"))))) {
                    job("second", Integer.parseInt(side.readLine()) / 1000, in, out).waitForCompletion(true);
                }
            }
            case "unneeded" -> {
                first.setReducerClass(Broken.class);
                first.waitForCompletion(true);
                files.rename(new Path(out + "-1"), new Path(out + "-kept"));
                job("second", 4, in, out).waitForCompletion(true);
            }
            case "broken" -> {
                first.setReducerClass(Broken.class);
                first.waitForCompletion(true);
                second.waitForCompletion(true);
            }
            case "stopped" -> {
                first.waitForCompletion(true);
                Files.delete(java.nio.file.Path.of(in));
                second.waitForCompletion(true);
            }
            case "endless" -> {
                for (int round = 0; ; round++) {
                    job("round" + round, 3, in, out + round).waitForCompletion(true);
                }
            }
            default -> {
                first.setInputFormatClass(KnowsItsJob.class);
                first.setMapperClass(Identified.class);
                first.setReducerClass(Reducer.class);
                first.setMapOutputKeyClass(Plain.class);
                first.setMapOutputValueClass(LongWritable.class);
                first.getCredentials().addSecretKey(new Text("salt"), new byte[] {41});
                first.waitForCompletion(true);
            }
        }
    }
}
