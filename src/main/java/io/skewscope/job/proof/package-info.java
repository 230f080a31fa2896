/** Compares the results of two runs of a job. */
@NullMarked
package io.skewscope.job.proof;

import org.jspecify.annotations.NullMarked;
