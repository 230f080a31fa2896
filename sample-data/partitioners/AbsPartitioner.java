import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Partitioner;

/** Has a well-known bug: Math.abs(Integer.MIN_VALUE) is negative. */
public class AbsPartitioner extends Partitioner<Text, Text> {

    @Override
    public int getPartition(Text key, Text value, int numPartitions) {
        return Math.abs(key.toString().hashCode()) % numPartitions;
    }
}
