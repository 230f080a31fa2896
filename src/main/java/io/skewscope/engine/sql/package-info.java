/** Code shared by Spark SQL and Hive: typed rows as keys, and remedies in SQL. */
@NullMarked
package io.skewscope.engine.sql;

import org.jspecify.annotations.NullMarked;
