/** Holds the builders that every dump reader fills. They check what they are given and build the run. */
@NullMarked
package io.skewscope.history.read;

import org.jspecify.annotations.NullMarked;
