/** Turns loads into times. */
@NullMarked
package io.skewscope.model.time;

import org.jspecify.annotations.NullMarked;
