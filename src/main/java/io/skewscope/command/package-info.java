/** One class for each command, from a request record to a result record. */
@NullMarked
package io.skewscope.command;

import org.jspecify.annotations.NullMarked;
