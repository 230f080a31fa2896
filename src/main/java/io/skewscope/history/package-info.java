/** What a job left behind, in any of its forms, to a {@code JobRun}. */
@NullMarked
package io.skewscope.history;

import org.jspecify.annotations.NullMarked;
