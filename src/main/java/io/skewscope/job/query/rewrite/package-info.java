/** Changes to a user's own SQL text. Both Skewscope and Spark's driver load these classes. */
@NullMarked
package io.skewscope.job.query.rewrite;

import org.jspecify.annotations.NullMarked;
