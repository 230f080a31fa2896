/** Holds the records that the commands return. */
@NullMarked
package io.skewscope.command.result;

import org.jspecify.annotations.NullMarked;
