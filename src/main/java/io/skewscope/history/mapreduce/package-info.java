/** Reads MapReduce's history files, history server replies and console output. */
@NullMarked
package io.skewscope.history.mapreduce;

import org.jspecify.annotations.NullMarked;
