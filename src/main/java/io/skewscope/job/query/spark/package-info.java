/**
 * The code that runs inside the user's Spark. It may use only the JDK, Spark and the few classes that
 * {@code SparkSubmit} packs with it.
 */
@NullMarked
package io.skewscope.job.query.spark;

import org.jspecify.annotations.NullMarked;
