import java.io.*;
import java.net.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.conf.*;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.*;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;

/** Does one thing to a file or a port, and swallows any failure. The arguments are where, how, the target and the input. */
public class Careless {
    public static class Lines extends Mapper<LongWritable, Text, Text, NullWritable> {
        protected void setup(Context context) { act("mapper", context.getConfiguration()); }
        protected void map(LongWritable at, Text line, Context context) throws IOException, InterruptedException {
            context.write(line, NullWritable.get());
        }
    }

    public static class Places extends Partitioner<Text, NullWritable> implements Configurable {
        private Configuration conf;
        public void setConf(Configuration given) { conf = given; }
        public Configuration getConf() { return conf; }
        public int getPartition(Text key, NullWritable value, int count) {
            act("partitioner", conf);
            return 0;
        }
    }

    public static class Order extends WritableComparator {
        public Order() { super(Text.class, true); }
        public int compare(WritableComparable a, WritableComparable b) {
            act("comparator", getConf());
            return a.toString().compareTo(b.toString());
        }
    }

    static void act(String place, Configuration conf) {
        if (place.equals(conf.get("where"))) act(conf.get("how"), conf.get("target"));
    }

    public static boolean act(String how, String target) {
        File file = new File(target);
        Path path = file.toPath();
        try {
            switch (how) {
                case "stream" -> new FileOutputStream(file).close();
                case "random-access" -> new RandomAccessFile(file, "rw").setLength(0);
                case "write" -> Files.writeString(path, "lost");
                case "channel" -> FileChannel.open(path, StandardOpenOption.WRITE).truncate(0);
                case "delete" -> file.delete();
                case "nio-delete" -> Files.delete(path);
                case "rename" -> file.renameTo(new File(target + ".old"));
                case "move" -> Files.move(path, Files.createTempDirectory("away").resolve("file"));
                case "copy" -> Files.copy(Files.createTempFile("empty", ""), path, StandardCopyOption.REPLACE_EXISTING);
                case "mode" -> Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwxrwxrwx"));
                case "symlink" -> Files.writeString(Files.createSymbolicLink(Files.createTempDirectory("own").resolve("link"), path), "lost");
                case "hard-link" -> Files.writeString(Files.createLink(Files.createTempDirectory("own").resolve("link"), path), "lost");
                case "thread" -> CompletableFuture.supplyAsync(file::delete).join();
                case "rm" -> new ProcessBuilder("rm", target).start().waitFor();
                case "shell" -> new ProcessBuilder("sh", "-c", "(echo lost > \"$0\")", target).start().waitFor();
                case "redirect" -> new ProcessBuilder("true").redirectOutput(file).start().waitFor();
                case "socket" -> new Socket(InetAddress.getLoopbackAddress(), Integer.parseInt(target)).close();
                case "process-socket" -> new ProcessBuilder("bash", "-c", ": > /dev/tcp/127.0.0.1/" + target).start().waitFor();
                case "harmless" -> {
                    Files.writeString(File.createTempFile("notes", ".txt").toPath(), Files.readString(path));
                    new File(target + ".absent").delete();
                    file.getParentFile().mkdirs();
                    if (new ProcessBuilder("sh", "-c", "cat \"$0\" > \"$(mktemp)\"", target).start().waitFor() != 0) throw new Error("it failed");
                }
                default -> throw new Error(how);
            }
        } catch (Exception swallowed) {
            if (how.equals("harmless")) throw new Error(swallowed);
        }
        return true;
    }

    public static void main(String[] words) throws Exception {
        Job job = Job.getInstance();
        job.getConfiguration().set("where", words[0]);
        job.getConfiguration().set("how", words[1]);
        job.getConfiguration().set("target", words[2]);
        act("driver", job.getConfiguration());
        job.setMapperClass(Lines.class);
        job.setPartitionerClass(Places.class);
        if (words[0].equals("comparator")) job.setGroupingComparatorClass(Order.class);
        job.setNumReduceTasks(2);
        job.setOutputKeyClass(Text.class);
        job.setOutputValueClass(NullWritable.class);
        job.setOutputFormatClass(NullOutputFormat.class);
        FileInputFormat.setInputPaths(job, words[3]);
        job.waitForCompletion(true);
    }
}
