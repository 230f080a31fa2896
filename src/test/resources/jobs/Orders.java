import java.io.*;
import java.net.URI;
import java.nio.file.Files;
import java.util.*;
import org.apache.hadoop.conf.*;
import org.apache.hadoop.fs.*;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.*;
import org.apache.hadoop.mapreduce.lib.input.*;
import org.apache.hadoop.mapreduce.lib.output.*;
import org.apache.hadoop.mapreduce.lib.partition.*;
import org.apache.hadoop.mapreduce.lib.reduce.LongSumReducer;
import org.apache.hadoop.util.*;

/** Orders by city. The arguments are the input, the output and any number of traits. */
public class Orders extends Configured implements Tool {
    public static class ByCity extends Mapper<LongWritable, Text, Text, LongWritable> {
        private static final Text KEY = new Text();
        private static long seen;
        private List<String> traits;
        private Set<String> skipped = Set.of();

        protected void setup(Context context) throws IOException, InterruptedException {
            Configuration conf = context.getConfiguration();
            traits = List.copyOf(conf.getStringCollection("traits"));
            if (traits.contains("cache")) skipped = Set.copyOf(Files.readAllLines(new File("skipped").toPath()));
            if (traits.contains("vandal")) {
                Vandal.strike(conf, new Path(conf.get("victim")), "map" + context.getTaskAttemptID().getTaskID().getId());
                MultipleOutputs<Text, LongWritable> side = new MultipleOutputs<>(context);
                side.write("side", new Text("a"), new LongWritable(1));
                side.close();
            }
            if (traits.contains("sleeps")) {
                Files.writeString(new File("asleep").toPath(), "" + ProcessHandle.current().pid());
                Thread.sleep(600_000);
            }
        }

        protected void map(LongWritable at, Text line, Context context) throws IOException, InterruptedException {
            String[] cells = line.toString().split(",");
            if (traits.contains("throws") && cells[1].equals("Dakar")) throw new IllegalStateException("no such city");
            if (traits.contains("exits")) System.exit(9);
            if (at.get() == 0 || skipped.contains(cells[1])) return;
            KEY.set(traits.contains("static") ? "n" + seen++ / 1000 : traits.contains("ids") ? cells[0]
                    : traits.contains("groups") ? cells[1] + "#" + cells[0] : traits.contains("library") ? Library.key(cells[1]) : cells[1]);
            context.write(KEY, new LongWritable(Long.parseLong(cells[0].replaceAll("\\D", ""))));
        }
    }

    public static class Backwards extends WritableComparator {
        public Backwards() { super(Text.class, true); }
        public int compare(WritableComparable a, WritableComparable b) { return b.toString().compareTo(a.toString()); }
    }

    public static class SameCity extends WritableComparator {
        public SameCity() { super(Text.class, true); }
        public int compare(WritableComparable a, WritableComparable b) { return city(a).compareTo(city(b)); }
    }

    public static class OfCity extends Partitioner<Text, LongWritable> {
        public int getPartition(Text key, LongWritable value, int count) { return Math.floorMod(city(key).hashCode(), count); }
    }

    public static class OfValue extends Partitioner<Text, LongWritable> {
        public int getPartition(Text key, LongWritable value, int count) { return (int) (value.get() % count); }
    }

    public static class Negative extends Partitioner<Text, LongWritable> {
        public int getPartition(Text key, LongWritable value, int count) { return key.toString().hashCode() % count; }
    }

    static String city(Object key) { return key.toString().split("#")[0]; }

    public int run(String[] arguments) throws Exception {
        List<String> traits = List.of(arguments).subList(2, arguments.length);
        getConf().setStrings("traits", traits.toArray(new String[0]));
        getConf().setInt("mapreduce.input.fileinputformat.split.maxsize", 150_000);
        Job job = Job.getInstance(getConf(), "orders");
        job.setJarByClass(Orders.class);
        job.setMapperClass(ByCity.class);
        job.setReducerClass(LongSumReducer.class);
        job.setOutputKeyClass(Text.class);
        job.setOutputValueClass(LongWritable.class);
        FileInputFormat.setInputPaths(job, arguments[0]);
        FileOutputFormat.setOutputPath(job, new Path(arguments[1]));
        if (traits.contains("combiner")) job.setCombinerClass(LongSumReducer.class);
        if (traits.contains("compressed")) job.getConfiguration().setBoolean("mapreduce.map.output.compress", true);
        if (traits.contains("cache")) job.addCacheFile(new URI(getConf().get("list") + "#skipped"));
        if (traits.contains("by-value")) job.setPartitionerClass(OfValue.class);
        if (traits.contains("negative")) job.setPartitionerClass(Negative.class);
        if (traits.contains("backwards")) job.setSortComparatorClass(Backwards.class);
        if (traits.contains("groups")) {
            job.setPartitionerClass(OfCity.class);
            job.setGroupingComparatorClass(SameCity.class);
        }
        if (traits.contains("total-order")) {
            Path points = new Path(arguments[1] + "-points");
            try (SequenceFile.Writer out = SequenceFile.createWriter(getConf(), SequenceFile.Writer.file(points),
                    SequenceFile.Writer.keyClass(Text.class), SequenceFile.Writer.valueClass(NullWritable.class))) {
                for (String point : List.of("D", "L", "P")) out.append(new Text(point), NullWritable.get());
            }
            TotalOrderPartitioner.setPartitionFile(job.getConfiguration(), points);
            job.setPartitionerClass(TotalOrderPartitioner.class);
        }
        if (traits.contains("vandal")) {
            MultipleOutputs.addNamedOutput(job, "side", TextOutputFormat.class, Text.class, LongWritable.class);
            Vandal.strike(getConf(), new Path(getConf().get("victim")), "driver");
        }
        if (traits.contains("quits")) {
            System.err.println("no such day");
            return 7;
        }
        boolean succeeded = job.waitForCompletion(true);
        if (traits.contains("chained")) Files.writeString(new File(getConf().get("victim")).toPath(), "second job");
        return succeeded ? 0 : 1;
    }

    public static void main(String[] arguments) throws Exception { System.exit(ToolRunner.run(new Orders(), arguments)); }
}
