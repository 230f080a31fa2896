/** Code shared by the formats with typed columns: Parquet, ORC and Avro. */
@NullMarked
package io.skewscope.input.typed;

import org.jspecify.annotations.NullMarked;
