/** Reads Tez's histories. Every form is turned into the same records of a DAG, its vertices and their tasks. */
@NullMarked
package io.skewscope.history.tez;

import org.jspecify.annotations.NullMarked;
