/**
 * The plugin that records a Spark job's heavy keys in its own event log. It runs inside users' production jobs, so it
 * is Java 8, depends on Spark alone, and avoids every signature that differs between Scala 2.12 and 2.13.
 */
package io.skewscope.spark;
