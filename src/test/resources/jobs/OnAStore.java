import org.apache.hadoop.conf.*;
import org.apache.hadoop.fs.*;
import org.apache.hadoop.mapreduce.*;
import org.apache.hadoop.mapreduce.lib.input.*;
import org.apache.hadoop.mapreduce.lib.output.*;
import org.apache.hadoop.util.*;

/** Clears its output in an object store, through Hadoop's shared client or one of its own, and copies its input there. */
public class OnAStore {
    public static void main(String[] arguments) throws Exception {
        Configuration conf = new Configuration();
        conf.setInt(FileInputFormat.SPLIT_MAXSIZE, 100_000);
        Path out = new Path(arguments[1]);
        FileSystem files = out.getFileSystem(conf);
        if (!arguments[2].equals("shared")) {
            files = ReflectionUtils.newInstance(FileSystem.getFileSystemClass("s3a", conf), conf);
            files.initialize(out.toUri(), conf);
        }
        if (arguments[2].equals("build")) files.createFile(new Path(out, "made")).build().close();
        if (arguments[2].equals("upload")) files.copyFromLocalFile(false, true, new Path("pom.xml"), out);
        files.delete(out, true);
        Job job = Job.getInstance(conf);
        FileInputFormat.setInputPaths(job, arguments[0]);
        FileOutputFormat.setOutputPath(job, out);
        job.waitForCompletion(true);
        if (files.getFileStatus(new Path(out, "part-r-00000")).getLen() < 400_000) System.exit(1);
    }
}
