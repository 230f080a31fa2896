/** Reads files of any supported format as keyed records. */
@NullMarked
package io.skewscope.input;

import org.jspecify.annotations.NullMarked;
