/** Opens and counts a job that is specified by its data files. */
@NullMarked
package io.skewscope.job.data;

import org.jspecify.annotations.NullMarked;
