/** The child JVM that runs a user's driver, and the files through which the child JVMs and their parent talk. */
@NullMarked
package io.skewscope.job.jar.child;

import org.jspecify.annotations.NullMarked;
