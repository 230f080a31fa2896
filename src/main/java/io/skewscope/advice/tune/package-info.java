/** Searches for the best reducer count. */
@NullMarked
package io.skewscope.advice.tune;

import org.jspecify.annotations.NullMarked;
