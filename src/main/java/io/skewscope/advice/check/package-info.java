/** Tests a partitioner and collects its violations. */
@NullMarked
package io.skewscope.advice.check;

import org.jspecify.annotations.NullMarked;
