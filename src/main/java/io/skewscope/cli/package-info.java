/** Options to requests, and errors to exit codes. */
@NullMarked
package io.skewscope.cli;

import org.jspecify.annotations.NullMarked;
