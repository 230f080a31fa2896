/** Bytes to keyed records: one reader for each format, and the scanner for delimited text. */
@NullMarked
package io.skewscope.input;

import org.jspecify.annotations.NullMarked;
