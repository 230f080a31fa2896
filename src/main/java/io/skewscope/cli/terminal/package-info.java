/** A run's streams, and the delivery of a report to them. */
@NullMarked
package io.skewscope.cli.terminal;

import org.jspecify.annotations.NullMarked;
