/** The code that applies a remedy: Java 8 for Hadoop, and SQL for Spark and Hive. */
@NullMarked
package io.skewscope.report.code;

import org.jspecify.annotations.NullMarked;
