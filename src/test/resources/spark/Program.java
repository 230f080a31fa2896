import static org.apache.spark.sql.functions.expr;

import java.util.Arrays;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import scala.Tuple2;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/** {@code Program STORY...}: small Spark jobs. Of 40,000 events, 16,000 are the guest's. */
public class Program {
    public static class OwnExtension extends AbstractFunction1<SparkSessionExtensions, BoxedUnit> {
        @Override
        public BoxedUnit apply(SparkSessionExtensions extensions) {
            System.out.println("RESULT the program's own extension is loaded");
            return BoxedUnit.UNIT;
        }
    }

    public static void main(String[] stories) throws Exception {
        SparkSession spark = SparkSession.builder()
                .config("spark.sql.extensions", OwnExtension.class.getName())
                .config("spark.sql.autoBroadcastJoinThreshold", -1)
                .config("spark.sql.shuffle.partitions", 12)
                .config("spark.sql.adaptive.coalescePartitions.minPartitionSize", "1k")
                .config("spark.sql.adaptive.advisoryPartitionSizeInBytes", "48k")
                .getOrCreate();
        spark.udf().register("flaky", (UDF1<Long, Long>) id -> {
            if (id == 9000 && TaskContext.get().attemptNumber() == 0) {
                throw new IllegalStateException("the first attempt fails");
            }
            return id;
        }, DataTypes.LongType);
        spark.udf().register("shy", (UDF1<String, String>) text -> {
            if (Arrays.stream(new Throwable().getStackTrace()).anyMatch(frame -> frame.getClassName().startsWith("io.skewscope"))) {
                throw new IllegalStateException(text);
            }
            return text;
        }, DataTypes.StringType);
        Dataset<Row> events = spark.range(0, 40_000, 1, 4).selectExpr("flaky(id) AS id", "sha1(string(id)) AS text", "IF(id % 5 < 2, 'guest', 'u' || id % 3001) AS login");
        Dataset<Row> users = spark.range(0, 3004, 1, 2).selectExpr("IF(id > 3000, 'guest', 'u' || id) AS login", "id AS n");
        for (String story : stories) {
            switch (story) {
                case "join" -> show(events.join(users, "login"));
                case "reuse" -> show(users.join(users.alias("again"), "login"));
                case "cached" -> show(events.repartition(expr("login")).cache().groupBy("login").count());
                case "split" -> {
                    spark.conf().set("spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes", "20k");
                    show(events.join(users, "login"));
                }
                case "static" -> {
                    spark.conf().set("spark.sql.adaptive.enabled", false);
                    show(users.join(users.alias("again"), "login"));
                }
                case "hidden" -> show(events.selectExpr("upper(login) AS who", "repeat('x', 150) AS long", "id").repartition(expr("who"), expr("long")));
                case "leaks" -> {
                    events.selectExpr("struct(login AS email) AS user", "id").write().parquet("nested");
                    Dataset<Row> nested = spark.read().parquet("nested");
                    Dataset<Row> people = nested.selectExpr("user.email AS email");
                    Dataset<Row> shops = spark.range(100).selectExpr("'shop' AS contact");
                    show(shops.union(people).repartition(expr("contact")));
                    show(nested.repartition(expr("upper(user.email)")));
                    show(nested.selectExpr("to_json(user) AS json").repartition(expr("json")));
                    show(spark.createDataFrame(people.javaRDD(), shops.schema()).repartition(expr("contact")));
                    show(events.selectExpr("login AS caller").join(people.distinct(), expr("caller = email")));
                    show(nested.selectExpr("IF(id % 2 = 0, 'shown', string(id)) AS plain").repartition(expr("plain")));
                }
                case "redacted" -> show(events.selectExpr("login AS api_token").repartition(expr("api_token")));
                case "ansi" -> {
                    spark.conf().set("spark.sql.ansi.enabled", true);
                    try {
                        show(events.repartition(expr("int(login)")));
                    } catch (Exception e) {
                        System.out.println("RESULT failed");
                    }
                }
                case "stream" -> {
                    events.limit(2000).repartition(20).write().parquet("arriving");
                    spark.conf().set("spark.sql.shuffle.partitions", 2);
                    spark.readStream().schema(events.schema()).option("maxFilesPerTrigger", 1).parquet("arriving").repartition(expr("login"))
                            .writeStream().format("noop").trigger(org.apache.spark.sql.streaming.Trigger.AvailableNow()).start().awaitTermination();
                }
                case "fault" -> show(spark.range(0, 100, 1, 2).selectExpr("string(id % 3) AS login").repartition(expr("shy(login)")));
                case "fails" -> {
                    try {
                        show(events.join(users, "login").selectExpr("IF(login = 'guest' AND n + id >= 0, raise_error('too much'), text) AS text"));
                    } catch (Exception e) {
                        System.out.println("RESULT failed");
                    }
                }
                case "rdd" -> System.out.println("RESULT " + JavaSparkContext.fromSparkContext(spark.sparkContext())
                        .parallelize(java.util.stream.IntStream.range(0, 9000).boxed().toList(), 2)
                        .mapToPair(id -> new Tuple2<>(id % 9 == 0 ? id : 1, id))
                        .groupByKey(4)
                        .count());
                default -> throw new IllegalArgumentException(story);
            }
        }
        spark.stop();
    }

    /** Prints a digest of the result, and what adaptive execution chose. */
    private static void show(Dataset<Row> rows) {
        System.out.println("RESULT " + rows.collectAsList().stream().mapToLong(row -> row.toString().hashCode()).sum());
        String plan = rows.queryExecution().executedPlan().toString();
        System.out.println("RESULT " + java.util.stream.Stream.of("ReusedExchange", "skewed", "coalesced").filter(plan::contains).toList());
    }
}
