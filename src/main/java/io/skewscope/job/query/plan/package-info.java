/** Reads the plans of the user's Spark, inside its driver. */
@NullMarked
package io.skewscope.job.query.plan;

import org.jspecify.annotations.NullMarked;
