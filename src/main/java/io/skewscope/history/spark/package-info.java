/** Reads Spark's event logs. */
@NullMarked
package io.skewscope.history.spark;

import org.jspecify.annotations.NullMarked;
