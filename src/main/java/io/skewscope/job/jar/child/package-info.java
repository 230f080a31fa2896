/** The two child JVMs that run a user's driver and its map tasks, and the files that they write for the parent. */
@NullMarked
package io.skewscope.job.jar.child;

import org.jspecify.annotations.NullMarked;
