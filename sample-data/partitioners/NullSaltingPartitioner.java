import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Partitioner;

/** Deals records with an empty key out in turn. The job must merge their partial results. */
public class NullSaltingPartitioner extends Partitioner<Text, Text> {
    private int turn;

    @Override
    public int getPartition(Text key, Text value, int numPartitions) {
        if (key.getLength() == 0) {
            turn = (turn + 1) % numPartitions;
            return turn;
        }
        return (key.hashCode() & Integer.MAX_VALUE) % numPartitions;
    }
}
