/** Generates the Java that fixes a MapReduce job, in the job's own API. */
@NullMarked
package io.skewscope.engine.hadoop.code;

import org.jspecify.annotations.NullMarked;
