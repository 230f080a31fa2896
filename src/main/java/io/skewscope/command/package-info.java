/** Holds one class for each command, which turns a request record into a result record. */
@NullMarked
package io.skewscope.command;

import org.jspecify.annotations.NullMarked;
