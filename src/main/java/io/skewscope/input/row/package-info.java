/** The rows that every format's reader fills in, and their conversion to keyed records. */
@NullMarked
package io.skewscope.input.row;

import org.jspecify.annotations.NullMarked;
