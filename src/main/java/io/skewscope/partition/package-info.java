/** From a key to its partition, bit for bit as each engine does it. */
@NullMarked
package io.skewscope.partition;

import org.jspecify.annotations.NullMarked;
