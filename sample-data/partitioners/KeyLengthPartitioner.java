import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Partitioner;

/** Legal, and worse than the hash: most keys are of only a few lengths. */
public class KeyLengthPartitioner extends Partitioner<Text, Text> {

    @Override
    public int getPartition(Text key, Text value, int numPartitions) {
        return key.getLength() % numPartitions;
    }
}
