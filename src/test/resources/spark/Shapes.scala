import org.apache.spark.sql.{DataFrame, SparkSession}
import org.apache.spark.sql.expressions.Window
import org.apache.spark.sql.functions._

/** The shapes of shapes.py, each as it is and through the Scala that was emitted for it. */
object Shapes {
  def main(none: Array[String]): Unit = {
    val spark = SparkSession.builder().master("local[2]").config("spark.ui.enabled", "false")
      .config("spark.sql.autoBroadcastJoinThreshold", "-1").config("spark.sql.shuffle.partitions", "8").getOrCreate()
    val events = spark.range(0, 9000, 1, 6).selectExpr("id", "IF(id % 3 < 2, 7, id % 499) AS k", "IF(id % 3 < 2, NULL, id % 499) AS maybe")
    val users = spark.range(0, 600, 1, 2).selectExpr("id AS k", "-id AS n")
    val others = users.withColumnRenamed("k", "u")
    def same(plain: DataFrame, fixed: DataFrame): Unit =
      println("RESULT " + (plain.columns.sameElements(fixed.columns) && plain.collect().map(_.toString).sorted.sameElements(fixed.collect().map(_.toString).sorted)))
    same(users.join(events, Seq("k"), "left"), fixleft.Remedy.fixedJoin(users, events, Seq("k")))
    same(others.join(events, col("u") === col("k"), "left"), fixleft.Remedy.fixedJoinOn(others, events, Seq(col("u")), Seq(col("k"))))
    same(users.join(events, Seq("k"), "left_anti"), fixanti.Remedy.fixedJoin(users, events, Seq("k")))
    same(events.withColumn("total", sum("id").over(Window.partitionBy("maybe"))), fixtotals.Remedy.withTotals(events, Seq(col("maybe")), "total" -> sum("id")))
    same(events, fixwrite.Remedy.rebalanced(events, Seq(col("k"))))
    spark.stop()
  }
}
