/** The batch of columns that every reader fills. */
@NullMarked
package io.skewscope.input.batch;

import org.jspecify.annotations.NullMarked;
