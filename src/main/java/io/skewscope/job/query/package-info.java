/** Opens a job that is specified by its SQL, which the user's own Spark plans and counts. */
@NullMarked
package io.skewscope.job.query;

import org.jspecify.annotations.NullMarked;
