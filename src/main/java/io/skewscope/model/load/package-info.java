/** The load of each key and of each partition. */
@NullMarked
package io.skewscope.model.load;

import org.jspecify.annotations.NullMarked;
