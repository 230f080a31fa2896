import java.io.BufferedReader;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.mapred.JobClient;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapReduceBase;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapred.lib.IdentityMapper;
import org.apache.hadoop.mapred.lib.MultipleTextOutputFormat;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat;
import org.apache.hadoop.mapreduce.lib.input.MultipleInputs;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.MultipleOutputs;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;

/** {@code Splittable KIND IN NAMES OUT}: jobs over lines of a key, a tab and a number, whose hot key is split in different ways or none. */
public class Splittable {
    public static class Count extends Reducer<Text, Text, Text, IntWritable> {
        @Override
        protected void reduce(Text key, Iterable<Text> values, Context context) throws IOException, InterruptedException {
            int count = 0;
            for (Text ignored : values) {
                count++;
            }
            context.write(key, new IntWritable(count));
        }
    }

    /** Adds up doubles, and writes another type than it reads. */
    public static class Cents extends Reducer<Text, Text, Text, DoubleWritable> {
        @Override
        protected void reduce(Text key, Iterable<Text> values, Context context) throws IOException, InterruptedException {
            double sum = 0;
            for (Text value : values) {
                sum += Long.parseLong(value.toString()) / 100.0;
            }
            context.write(key, new DoubleWritable(sum));
        }
    }

    /** Lists the different last digits of a key's numbers. */
    public static class Digits extends Reducer<Text, Text, Text, Text> {
        @Override
        protected void reduce(Text key, Iterable<Text> values, Context context) throws IOException, InterruptedException {
            Set<String> seen = new TreeSet<>();
            values.forEach(value -> seen.add(value.toString()));
            context.write(key, new Text(seen.toString()));
        }
    }

    /** Lists a key's numbers in the order in which they come. */
    public static class AsTheyCome extends Reducer<Text, Text, Text, Text> {
        @Override
        protected void reduce(Text key, Iterable<Text> values, Context context) throws IOException, InterruptedException {
            List<String> all = new ArrayList<>();
            values.forEach(value -> all.add(value.toString()));
            context.write(key, new Text(all.toString()));
        }
    }

    public static class LastDigit extends Mapper<Text, Text, Text, Text> {
        @Override
        protected void map(Text key, Text value, Context context) throws IOException, InterruptedException {
            context.write(key, new Text(Long.toString(Long.parseLong(value.toString()) % 10)));
        }
    }

    abstract static class WithFiles extends Reducer<Text, Text, Text, Text> {
        MultipleOutputs<Text, Text> files;

        @Override
        protected void setup(Context context) {
            files = new MultipleOutputs<>(context);
        }

        @Override
        protected void cleanup(Context context) throws IOException, InterruptedException {
            files.close();
        }
    }

    public static class FileForEachKey extends WithFiles {
        @Override
        protected void reduce(Text key, Iterable<Text> values, Context context) throws IOException, InterruptedException {
            for (Text value : values) {
                files.write(key, value, "key" + key);
            }
        }
    }

    /** Takes far longer to start on a key than to pass its records on. */
    public static class SlowStart extends Reducer<Text, Text, Text, Text> {
        @Override
        protected void reduce(Text key, Iterable<Text> values, Context context) throws IOException, InterruptedException {
            Thread.sleep(5);
            super.reduce(key, values, context);
        }
    }

    /** A maximum, which it also writes to a second file that a merge would lose. */
    public static class Audited extends WithFiles {
        @Override
        protected void reduce(Text key, Iterable<Text> values, Context context) throws IOException, InterruptedException {
            long most = 0;
            for (Text value : values) {
                most = Math.max(most, Long.parseLong(value.toString()));
            }
            context.write(key, new Text(Long.toString(most)));
            files.write("audit", key, new Text(Long.toString(most)));
        }
    }

    public static class NamedByKeyAlone extends MultipleTextOutputFormat<Text, Text> {
        @Override
        protected String generateFileNameForKeyValue(Text key, Text value, String part) {
            return "key" + key;
        }
    }

    public static class Names extends Mapper<Text, Text, Text, Text> {}

    public static class OldNames extends IdentityMapper<Text, Text> {}

    /** {@code orElse} is joined to a name without numbers, unless it is null. */
    private static List<Text> joined(Iterator<Text> values, String orElse) {
        List<String> names = new ArrayList<>();
        List<String> numbers = new ArrayList<>();
        values.forEachRemaining(value -> (value.charAt(0) == 'N' ? names : numbers).add(value.toString()));
        if (numbers.isEmpty() && orElse != null) {
            numbers.add(orElse);
        }
        List<Text> joined = new ArrayList<>();
        names.forEach(name -> numbers.forEach(number -> joined.add(new Text(name + " " + number))));
        return joined;
    }

    public static class Join extends Reducer<Text, Text, Text, Text> {
        @Override
        protected void reduce(Text key, Iterable<Text> values, Context context) throws IOException, InterruptedException {
            for (Text row : joined(values.iterator(), context.getConfiguration().get("unmatched"))) {
                context.write(key, row);
            }
        }
    }

    public static class OldJoin extends MapReduceBase implements org.apache.hadoop.mapred.Reducer<Text, Text, Text, Text> {
        public void reduce(Text key, Iterator<Text> values, OutputCollector<Text, Text> output, Reporter reporter) throws IOException {
            for (Text row : joined(values, null)) {
                output.collect(key, row);
            }
        }
    }

    /** A key without a {@code toString}, whose second field is the one that is partitioned on. */
    public static class Reading implements WritableComparable<Reading> {
        private long number;
        private String shop;

        public void write(DataOutput out) throws IOException {
            out.writeLong(number);
            out.writeUTF(shop);
        }

        public void readFields(DataInput in) throws IOException {
            number = in.readLong();
            shop = in.readUTF();
        }

        public int compareTo(Reading other) {
            return shop.equals(other.shop) ? Long.compare(other.number, number) : shop.compareTo(other.shop);
        }
    }

    public static class Readings extends Mapper<Text, Text, Reading, NullWritable> {
        @Override
        protected void map(Text key, Text value, Context context) throws IOException, InterruptedException {
            Reading reading = new Reading();
            reading.shop = "s" + key;
            reading.number = Long.parseLong(value.toString());
            context.write(reading, NullWritable.get());
        }
    }

    public static class ByShop extends Partitioner<Reading, NullWritable> {
        @Override
        public int getPartition(Reading key, NullWritable value, int reducers) {
            return Math.floorMod(key.shop.hashCode(), reducers);
        }
    }

    public static class SameShop extends WritableComparator {
        public SameShop() {
            super(Reading.class, true);
        }

        @Override
        public int compare(WritableComparable one, WritableComparable other) {
            return ((Reading) one).shop.compareTo(((Reading) other).shop);
        }
    }

    public static class First extends Reducer<Reading, NullWritable, Reading, NullWritable> {
        @Override
        protected void reduce(Reading key, Iterable<NullWritable> values, Context context) throws IOException, InterruptedException {
            context.write(key, NullWritable.get());
        }
    }

    private static void runOld(String kind, Path in, Path names, Path out) throws IOException {
        JobConf job = new JobConf(Splittable.class);
        job.setNumReduceTasks(4);
        job.setOutputKeyClass(Text.class);
        Class<org.apache.hadoop.mapred.KeyValueTextInputFormat> lines = org.apache.hadoop.mapred.KeyValueTextInputFormat.class;
        org.apache.hadoop.mapred.lib.MultipleInputs.addInputPath(job, in, lines, IdentityMapper.class);
        if (kind.equals("OldJoin")) {
            org.apache.hadoop.mapred.lib.MultipleInputs.addInputPath(job, names, lines, OldNames.class);
            job.setReducerClass(OldJoin.class);
        } else {
            job.setOutputFormat(NamedByKeyAlone.class);
        }
        org.apache.hadoop.mapred.FileOutputFormat.setOutputPath(job, out);
        JobClient.runJob(job);
    }

    /** Has one reducer for each 250 lines of the side files. */
    private static int reducersFor(Path names, Configuration conf) throws IOException {
        FileSystem files = FileSystem.get(conf);
        long lines = 0;
        for (FileStatus file : files.listStatus(names)) {
            try (BufferedReader in = new BufferedReader(new InputStreamReader(files.open(file.getPath()), StandardCharsets.UTF_8))) {
                lines += in.lines().count();
            }
        }
        return (int) (lines / 250);
    }

    public static void main(String[] args) throws Exception {
        Path in = new Path(args[1]);
        Path names = new Path(args[2]);
        Path out = new Path(args[3]);
        if (args[0].startsWith("Old")) {
            runOld(args[0], in, names, out);
            return;
        }
        Job job = Job.getInstance(new Configuration(), args[0]);
        job.setJarByClass(Splittable.class);
        job.setNumReduceTasks(4);
        job.setInputFormatClass(KeyValueTextInputFormat.class);
        job.setOutputKeyClass(Text.class);
        job.setMapOutputValueClass(Text.class);
        FileInputFormat.addInputPath(job, in);
        FileOutputFormat.setOutputPath(job, out);
        switch (args[0]) {
            case "SideFiles" -> job.setNumReduceTasks(reducersFor(names, job.getConfiguration()));
            case "Count" -> job.setOutputValueClass(IntWritable.class);
            case "Cents" -> job.setOutputValueClass(DoubleWritable.class);
            case "Digits" -> job.setMapperClass(LastDigit.class);
            case "Audited" -> MultipleOutputs.addNamedOutput(job, "audit", TextOutputFormat.class, Text.class, Text.class);
            case "Join" -> {
                MultipleInputs.addInputPath(job, in, KeyValueTextInputFormat.class, Mapper.class);
                MultipleInputs.addInputPath(job, names, KeyValueTextInputFormat.class, Names.class);
            }
            case "First", "ByShop", "Unhashed" -> {
                job.setMapperClass(Readings.class);
                job.setOutputKeyClass(Reading.class);
                job.setMapOutputValueClass(NullWritable.class);
                job.setOutputValueClass(NullWritable.class);
                job.setOutputFormatClass(org.apache.hadoop.mapreduce.lib.output.SequenceFileOutputFormat.class);
                if (!args[0].equals("Unhashed")) {
                    job.setPartitionerClass(ByShop.class);
                }
                if (args[0].equals("First")) {
                    job.setGroupingComparatorClass(SameShop.class);
                }
            }
            default -> {}
        }
        if (!List.of("SideFiles", "ByShop", "Unhashed").contains(args[0])) {
            job.setReducerClass(Class.forName("Splittable$" + args[0]).asSubclass(Reducer.class));
        }
        System.exit(job.waitForCompletion(true) ? 0 : 1);
    }
}
