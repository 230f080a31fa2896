/** The interfaces that every engine implements, and the requests and properties that a shuffle is set up from. */
@NullMarked
package io.skewscope.engine;

import org.jspecify.annotations.NullMarked;
