/** The MapReduce job that counts keys where the data is. */
@NullMarked
package io.skewscope.cluster;

import org.jspecify.annotations.NullMarked;
