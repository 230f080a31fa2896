/** Samples of a job's real groups, and the fit of what a group costs its reducer. */
@NullMarked
package io.skewscope.job.jar.sample;

import org.jspecify.annotations.NullMarked;
