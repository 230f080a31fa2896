import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Partitioner;

/** Gives ERROR lines reducer 0, and hashes the other levels over the rest. */
public class LogLevelPartitioner extends Partitioner<Text, Text> {

    @Override
    public int getPartition(Text key, Text value, int numPartitions) {
        if (key.toString().equals("ERROR")) {
            return 0;
        }
        return 1 + (key.hashCode() & Integer.MAX_VALUE) % (numPartitions - 1);
    }
}
