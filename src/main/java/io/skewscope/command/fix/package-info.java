/** The {@code fix} command: it chooses and proves a remedy for each skewed stage. */
@NullMarked
package io.skewscope.command.fix;

import org.jspecify.annotations.NullMarked;
