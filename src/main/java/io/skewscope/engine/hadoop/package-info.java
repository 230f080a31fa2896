/** MapReduce's partitioners, and the generated Java that fixes its jobs. */
@NullMarked
package io.skewscope.engine.hadoop;

import org.jspecify.annotations.NullMarked;
