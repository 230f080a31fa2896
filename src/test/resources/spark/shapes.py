"""shapes.py [FOLDER]: four skewed shapes, each through the remedy.py in its own subfolder if a folder is given."""
import hashlib
import runpy
import sys

from pyspark.sql import SparkSession, Window, functions as F

spark = (SparkSession.builder.config("spark.sql.autoBroadcastJoinThreshold", "-1").config("spark.sql.shuffle.partitions", "8")
         .config("spark.sql.adaptive.coalescePartitions.enabled", "false").getOrCreate())
events = spark.range(0, 9000, 1, 6).selectExpr("id", "IF(id % 3 < 2, 7, id % 499) AS k", "IF(id % 3 < 2, NULL, id % 499) AS maybe")
users = spark.range(0, 600, 1, 2).selectExpr("id AS k", "-id AS n")
SHAPES = {
    "left": (lambda: users.join(events, "k", "left"), lambda fix: fix["fixed_join"](users, events, "k")),
    "anti": (lambda: users.join(events, "k", "left_anti"), lambda fix: fix["fixed_join"](users, events, "k")),
    "totals": (lambda: events.withColumn("total", F.sum("id").over(Window.partitionBy("maybe"))),
               lambda fix: fix["with_totals"](events, "maybe", total=F.sum("id"))),
    "write": (lambda: events.repartition("k"), lambda fix: fix["rebalanced"](events, "k")),
}
for name, (plain, fixed) in SHAPES.items():
    rows = fixed(runpy.run_path(f"{sys.argv[1]}/{name}/remedy.py")) if sys.argv[1:] else plain()
    print("RESULT", name, rows.columns, hashlib.sha256(repr(sorted(map(repr, rows.collect()))).encode()).hexdigest())
spark.stop()
