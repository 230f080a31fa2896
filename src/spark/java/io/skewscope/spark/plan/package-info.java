/** The one reader of Spark's plans, for a query's prediction, the recorder and event logs alike. */
package io.skewscope.spark.plan;
