/** Runs a job's map and reduce tasks inside a child JVM. */
@NullMarked
package io.skewscope.job.jar.task;

import org.jspecify.annotations.NullMarked;
