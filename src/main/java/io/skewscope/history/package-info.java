/** Reads what a job left behind, in any of its forms, into a {@code JobRun}. */
@NullMarked
package io.skewscope.history;

import org.jspecify.annotations.NullMarked;
