/** Builds a stage from the output of a job's map tasks, which either run now or ran for a saved profile. */
@NullMarked
package io.skewscope.job.measured;

import org.jspecify.annotations.NullMarked;
