/** Reads tables of tasks that a user typed or exported. */
@NullMarked
package io.skewscope.history.table;

import org.jspecify.annotations.NullMarked;
