/** Tests the one rule of a partitioner: a key always goes to the same partition, and that partition exists. */
@NullMarked
package io.skewscope.check;

import org.jspecify.annotations.NullMarked;
