import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.MapFileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.MultipleOutputs;
import org.apache.hadoop.mapreduce.lib.output.SequenceFileOutputFormat;
import org.apache.hadoop.mapreduce.lib.partition.KeyFieldBasedPartitioner;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/** {@code Fragile KIND IN OUT}: jobs over lines of a key, a tab and a number, whose results a careless remedy changes. */
public class Fragile extends Configured implements Tool {
    static long total(Iterable<Text> values) {
        long total = 0;
        for (Text value : values) {
            total += Long.parseLong(value.toString());
        }
        return total;
    }

    public static class Totals extends Reducer<Text, Text, Text, Writable> {
        @Override
        protected void reduce(Text key, Iterable<Text> values, Context context) throws IOException, InterruptedException {
            context.write(key, new Text("" + total(values)));
        }
    }

    /** Holds more keys than a sample has, so only the time of its writes gives it away. */
    public static class Ranking extends Totals {
        private final List<String[]> all = new ArrayList<>();

        @Override
        protected void reduce(Text key, Iterable<Text> values, Context context) {
            all.add(new String[] {key.toString(), "" + total(values)});
        }

        @Override
        protected void cleanup(Context context) throws IOException, InterruptedException {
            all.sort(Comparator.comparingLong(pair -> -Long.parseLong(pair[1])));
            for (String[] pair : all.subList(0, Math.min(all.size(), 1_000_000))) {
                context.write(new Text(pair[0]), new Text(pair[1]));
            }
        }
    }

    public static class FirstHundred extends Totals {
        private static int written;

        @Override
        protected void reduce(Text key, Iterable<Text> values, Context context) throws IOException, InterruptedException {
            if (written++ < 100) {
                super.reduce(key, values, context);
            }
        }
    }

    public static class BelowACap extends Totals {
        @Override
        protected void reduce(Text key, Iterable<Text> values, Context context) throws IOException, InterruptedException {
            long total = total(values);
            if (total < 5_000_000_000_000L) {
                context.write(key, new Text("" + total));
            }
        }
    }

    public static class Cents extends Totals {
        @Override
        protected void reduce(Text key, Iterable<Text> values, Context context) throws IOException, InterruptedException {
            double total = 0;
            for (Text value : values) {
                total += Double.parseDouble(value.toString());
            }
            context.write(key, new Text("" + total));
        }
    }

    public static class InHundredths extends Mapper<Text, Text, Text, Text> {
        @Override
        protected void map(Text key, Text value, Context context) throws IOException, InterruptedException {
            context.write(key, new Text("" + Long.parseLong(value.toString()) % 100_000 / 100.0));
        }
    }

    public static class Named extends Totals {
        private MultipleOutputs<Text, Writable> outputs;

        @Override
        protected void setup(Context context) {
            outputs = new MultipleOutputs<>(context);
        }

        @Override
        protected void reduce(Text key, Iterable<Text> values, Context context) throws IOException, InterruptedException {
            outputs.write(key, new Text("" + total(values)), "totals/all");
        }

        @Override
        protected void cleanup(Context context) throws IOException, InterruptedException {
            outputs.close();
        }
    }

    /** Writes only to a file of its own, outside the output folder. */
    public static class Elsewhere extends Totals {
        private PrintWriter out;

        @Override
        protected void setup(Context context) throws IOException {
            Path file = new Path(context.getConfiguration().get("elsewhere"), "task" + context.getTaskAttemptID().getTaskID().getId());
            out = new PrintWriter(file.getFileSystem(context.getConfiguration()).create(file));
        }

        @Override
        protected void reduce(Text key, Iterable<Text> values, Context context) {
            out.println(key + "\t" + total(values));
        }

        @Override
        protected void cleanup(Context context) {
            out.close();
        }
    }

    public static class Silent extends Totals {
        @Override
        protected void reduce(Text key, Iterable<Text> values, Context context) {}
    }

    public static class Looked extends Totals {}

    public static class Moments implements Writable {
        long count;
        double sum;

        public void write(DataOutput out) throws IOException {
            out.writeLong(count);
            out.writeDouble(sum);
        }

        public void readFields(DataInput in) throws IOException {
            count = in.readLong();
            sum = in.readDouble();
        }
    }

    public static class Stored extends Totals {
        @Override
        protected void reduce(Text key, Iterable<Text> values, Context context) throws IOException, InterruptedException {
            Moments moments = new Moments();
            for (Text value : values) {
                moments.count++;
                moments.sum += Long.parseLong(value.toString()) / 7.0;
            }
            context.write(key, moments);
        }
    }

    public static class InOrder extends Totals {}

    /** Keys from "5" on all go to the last reducer. */
    public static class ByRange extends Partitioner<Text, Text> {
        @Override
        public int getPartition(Text key, Text value, int reducers) {
            return Math.min(Math.max(0, key.charAt(0) - '2'), reducers - 1);
        }
    }

    /** Numbers each prefix's keys, which come one after another. */
    public static class Numbered extends Totals {
        private String prefix = "";
        private int number;

        @Override
        protected void reduce(Text key, Iterable<Text> values, Context context) throws IOException, InterruptedException {
            String own = key.toString().split("\t")[0];
            number = own.equals(prefix) ? number + 1 : 1;
            prefix = own;
            context.write(key, new Text("" + number));
        }
    }

    public static class WithValue extends Mapper<Text, Text, Text, Text> {
        @Override
        protected void map(Text key, Text value, Context context) throws IOException, InterruptedException {
            context.write(new Text(key + "\t" + value), value);
        }
    }

    @Override
    public int run(String[] args) throws Exception {
        Job job = Job.getInstance(getConf(), args[0]);
        job.setJarByClass(Fragile.class);
        job.setInputFormatClass(KeyValueTextInputFormat.class);
        job.setReducerClass(Class.forName("Fragile$" + args[0]).asSubclass(Reducer.class));
        job.setOutputKeyClass(Text.class);
        job.setMapOutputValueClass(Text.class);
        job.setOutputValueClass(args[0].equals("Stored") ? Moments.class : Text.class);
        job.setNumReduceTasks(getConf().getInt("reducers", 4));
        job.getConfiguration().set("elsewhere", args[2] + "-side");
        switch (args[0]) {
            case "Cents" -> job.setMapperClass(InHundredths.class);
            case "Looked" -> job.setOutputFormatClass(MapFileOutputFormat.class);
            case "Stored" -> job.setOutputFormatClass(SequenceFileOutputFormat.class);
            case "InOrder" -> job.setPartitionerClass(ByRange.class);
            case "Numbered" -> {
                job.setMapperClass(WithValue.class);
                job.setPartitionerClass(KeyFieldBasedPartitioner.class);
                job.getConfiguration().set("mapreduce.partition.keypartitioner.options", "-k1,1");
            }
            default -> {}
        }
        FileInputFormat.addInputPaths(job, args[1]);
        FileOutputFormat.setOutputPath(job, new Path(args[2]));
        return job.waitForCompletion(true) ? 0 : 1;
    }

    public static void main(String[] args) throws Exception {
        System.exit(ToolRunner.run(new Fragile(), args));
    }
}
