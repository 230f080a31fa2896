/** Opens and counts a MapReduce job that is specified by its own jar. */
@NullMarked
package io.skewscope.job.jar;

import org.jspecify.annotations.NullMarked;
