import org.apache.spark.scheduler.{SparkListener, SparkListenerTaskEnd}
import org.apache.spark.sql.{DataFrame, SparkSession}

/** Runs the join of Program.java as it is and under three remedies. Each line has a result, and the heaviest task's records. */
object Fixed {
  def main(none: Array[String]): Unit = {
    val spark = SparkSession.builder().master("local[2]").config("spark.ui.enabled", false).getOrCreate()
    @volatile var heaviest = 0L
    spark.sparkContext.addSparkListener(new SparkListener {
      override def onTaskEnd(task: SparkListenerTaskEnd): Unit = heaviest = heaviest.max(task.taskMetrics.shuffleReadMetrics.recordsRead)
    })
    val events = spark.range(0, 40000, 1, 4).selectExpr("id", "sha1(string(id)) AS text", "IF(id % 5 < 2, 'guest', 'u' || id % 3001) AS login")
    val users = spark.range(0, 3004, 1, 2).selectExpr("IF(id > 3000, 'guest', 'u' || id) AS login", "id AS n")

    def run(settings: SparkSession => Unit, joined: => DataFrame): Unit = {
      spark.conf.set("spark.sql.autoBroadcastJoinThreshold", -1)
      spark.conf.set("spark.sql.shuffle.partitions", 12)
      spark.conf.set("spark.sql.adaptive.enabled", false)
      settings(spark)
      heaviest = 0
      val rows = joined.collect().map(_.toString).sorted.toSeq
      spark.sparkContext.getClass.getMethod("listenerBus").invoke(spark.sparkContext) match {
        case bus => bus.getClass.getMethod("waitUntilEmpty").invoke(bus)
      }
      println(s"RESULT ${joined.columns.mkString(",")}:${rows.size}:${rows.hashCode} $heaviest")
    }

    run(_ => (), events.join(users, "login"))
    run(remedy1.Remedy.applySettings, remedy1.Remedy.fixedJoin(events, users, Seq("login")))
    run(remedy2.Remedy.applySettings, remedy2.Remedy.fixedJoin(events, users, Seq("login")))
    run(remedy3.Remedy.applySettings, remedy3.Remedy.fixedJoin(events, users, Seq("login")))
    spark.stop()
  }
}
