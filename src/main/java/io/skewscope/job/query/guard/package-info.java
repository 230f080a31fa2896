/** Guards the functions that a query calls, inside the user's Spark. */
@NullMarked
package io.skewscope.job.query.guard;

import org.jspecify.annotations.NullMarked;
