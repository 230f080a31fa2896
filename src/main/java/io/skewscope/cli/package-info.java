/** Turns options into requests, and errors into exit codes. */
@NullMarked
package io.skewscope.cli;

import org.jspecify.annotations.NullMarked;
