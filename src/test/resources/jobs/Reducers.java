import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobClient;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapReduceBase;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.RawKeyValueIterator;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.task.reduce.Shuffle;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/** {@code Reducers KIND IN OUT}: one job over lines of a key, a tab and a number, with reducers of many costs. */
public class Reducers extends Configured implements Tool {
    /** Prints how long each reducer of a real run takes once its input is merged. */
    public static class Stopwatch<K, V> extends Shuffle<K, V> {
        private long start;

        @Override
        public RawKeyValueIterator run() throws IOException, InterruptedException {
            RawKeyValueIterator merged = super.run();
            start = System.nanoTime();
            return merged;
        }

        @Override
        public void close() {
            System.err.println("REDUCED " + (System.nanoTime() - start) / 1e9);
        }
    }

    abstract static class OneResult extends Reducer<Text, Text, Text, Text> {
        abstract Object of(Iterable<Text> values, Context context) throws IOException, InterruptedException;

        @Override
        protected void reduce(Text key, Iterable<Text> values, Context context) throws IOException, InterruptedException {
            context.write(key, new Text(of(values, context).toString()));
        }
    }

    public static class Sum extends OneResult {
        Object of(Iterable<Text> values, Context context) {
            long sum = 0;
            for (Text value : values) {
                sum += Long.parseLong(value.toString());
            }
            return sum;
        }
    }

    public static class Count extends OneResult {
        Object of(Iterable<Text> values, Context context) {
            long count = 0;
            for (Text ignored : values) {
                count++;
            }
            return count;
        }
    }

    public static class Mean extends OneResult {
        Object of(Iterable<Text> values, Context context) {
            double sum = 0;
            long count = 0;
            for (Text value : values) {
                sum += Double.parseDouble(value.toString());
                count++;
            }
            return sum / count;
        }
    }

    /** Takes a tenth of a millisecond for each record, by the clock. */
    public static class Paced extends OneResult {
        Object of(Iterable<Text> values, Context context) {
            java.lang.management.ThreadMXBean clock = java.lang.management.ManagementFactory.getThreadMXBean();
            long end = clock.getCurrentThreadCpuTime();
            for (Text value : values) {
                for (end += 100_000; clock.getCurrentThreadCpuTime() < end; ) {
                    Thread.onSpinWait();
                }
            }
            return 0;
        }
    }

    /** Waits as long as {@link Paced} works, as a reducer does for a service. */
    public static class Waiting extends OneResult {
        private int records;

        Object of(Iterable<Text> values, Context context) {
            for (Text value : values) {
                if (++records % 200 == 0) {
                    java.util.concurrent.locks.LockSupport.parkNanos(20_000_000);
                }
            }
            return 0;
        }
    }

    public static class Digest extends OneResult {
        Object of(Iterable<Text> values, Context context) throws IOException {
            try {
                MessageDigest md5 = MessageDigest.getInstance("MD5");
                int bits = 0;
                for (Text value : values) {
                    byte[] hash = value.copyBytes();
                    for (int round = 0; round < 40; round++) {
                        hash = md5.digest(hash);
                    }
                    bits ^= hash[0];
                }
                return bits;
            } catch (NoSuchAlgorithmException e) {
                throw new IOException(e);
            }
        }
    }

    public static class Inversions extends OneResult {
        Object of(Iterable<Text> values, Context context) {
            List<String> earlier = new ArrayList<>();
            long inversions = 0;
            for (Text value : values) {
                String next = value.toString();
                for (String other : earlier) {
                    inversions += other.compareTo(next) > 0 ? 1 : 0;
                }
                earlier.add(next);
            }
            return inversions;
        }
    }

    public static class Median extends OneResult {
        Object of(Iterable<Text> values, Context context) {
            List<String> all = new ArrayList<>();
            values.forEach(value -> all.add("0".repeat(80 - value.getLength()) + value));
            Collections.sort(all);
            return Long.parseLong(all.get(all.size() / 2));
        }
    }

    public static class Distinct extends OneResult {
        Object of(Iterable<Text> values, Context context) {
            Set<String> seen = new HashSet<>();
            values.forEach(value -> seen.add(value.toString()));
            return seen.size();
        }
    }

    /** Joins a key's numbers to its one name, and fails without that. */
    public static class Join extends Reducer<Text, Text, Text, Text> {
        @Override
        protected void reduce(Text key, Iterable<Text> values, Context context) throws IOException, InterruptedException {
            List<String> names = new ArrayList<>();
            List<String> numbers = new ArrayList<>();
            values.forEach(value -> (value.charAt(0) == 'N' ? names : numbers).add(value.toString()));
            for (String number : numbers) {
                context.write(key, new Text(String.format("%s %s", names.get(0), number)));
            }
        }
    }

    /** Does what {@code -D mischief} says. */
    public static class Naughty extends OneResult {
        Object of(Iterable<Text> values, Context context) throws IOException, InterruptedException {
            String[] mischief = context.getConfiguration().get("mischief").split("=");
            switch (mischief[0]) {
                case "write" -> Files.writeString(java.nio.file.Path.of(mischief[1]), "reduced");
                case "connect" -> new Socket("127.0.0.1", Integer.parseInt(mischief[1])).close();
                case "sleep" -> Thread.sleep(60_000);
                case "exit" -> System.exit(3);
                case "random" -> {
                    return System.nanoTime();
                }
                default -> throw new IllegalStateException("no sample suits me");
            }
            return 0;
        }
    }

    public static class OldSum extends MapReduceBase implements org.apache.hadoop.mapred.Reducer<Text, Text, Text, Text> {
        public void reduce(Text key, Iterator<Text> values, OutputCollector<Text, Text> output, Reporter reporter) throws IOException {
            output.collect(key, new Text(new Sum().of(() -> values, null).toString()));
        }
    }

    @Override
    public int run(String[] args) throws Exception {
        Class<?> reducer = Class.forName("Reducers$" + args[0]);
        if (reducer == OldSum.class) {
            JobConf old = new JobConf(getConf(), Reducers.class);
            old.setInputFormat(org.apache.hadoop.mapred.KeyValueTextInputFormat.class);
            old.setReducerClass(OldSum.class);
            old.setOutputKeyClass(Text.class);
            old.setNumReduceTasks(4);
            org.apache.hadoop.mapred.FileInputFormat.setInputPaths(old, args[1]);
            org.apache.hadoop.mapred.FileOutputFormat.setOutputPath(old, new Path(args[2]));
            return JobClient.runJob(old).isSuccessful() ? 0 : 1;
        }
        Job job = Job.getInstance(getConf(), args[0]);
        job.setJarByClass(Reducers.class);
        job.setInputFormatClass(KeyValueTextInputFormat.class);
        job.setReducerClass(reducer.asSubclass(Reducer.class));
        job.setOutputKeyClass(Text.class);
        job.setNumReduceTasks(getConf().getInt("reducers", 4));
        FileInputFormat.addInputPaths(job, args[1]);
        FileOutputFormat.setOutputPath(job, new Path(args[2]));
        return job.waitForCompletion(true) ? 0 : 1;
    }

    public static void main(String[] args) throws Exception {
        System.exit(ToolRunner.run(new Reducers(), args));
    }
}
