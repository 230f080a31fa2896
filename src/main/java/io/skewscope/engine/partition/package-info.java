/** The types that all partitioners share. */
@NullMarked
package io.skewscope.engine.partition;

import org.jspecify.annotations.NullMarked;
