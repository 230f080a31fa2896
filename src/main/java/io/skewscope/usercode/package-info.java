/** Compiles, loads and calls a user's own partitioner and key class, and survives what they do. */
@NullMarked
package io.skewscope.usercode;

import org.jspecify.annotations.NullMarked;
