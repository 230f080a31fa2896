"""program.py [FOLDER]: a skewed join, with the remedy.py of that folder if one is given."""
import sys

from pyspark.sql import SparkSession, functions as F

spark = (SparkSession.builder.config("spark.sql.autoBroadcastJoinThreshold", -1).config("spark.sql.shuffle.partitions", 8)
         .config("spark.sql.adaptive.coalescePartitions.enabled", False).getOrCreate())
events = spark.range(0, 20_000, 1, 4).selectExpr("id", "sha1(string(id)) AS text", """IF(id % 5 < 3, 'O"Brien\\\\', 'U' || id % 997) AS name""")
events = events.withColumn("login", F.udf(lambda name: name.lower())("name"))
users = spark.range(0, 1000, 1, 2).selectExpr("""IF(id = 999, 'o"brien\\\\', 'u' || id) AS login""", "id AS n")
if len(sys.argv) > 1:
    sys.path.insert(0, sys.argv[1])
    import remedy

    remedy.apply_settings(spark)
    joined = getattr(remedy, "fixed_join", lambda a, b, on: a.join(b, on))(events, users, "login")
else:
    joined = events.join(users, "login")
print("RESULT", joined.columns, joined.agg(F.count("*"), F.sum(F.hash("id", "text", "n"))).collect())
spark.stop()
