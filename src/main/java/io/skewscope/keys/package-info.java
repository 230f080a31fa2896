/** Keys, their types, and exact counts of them in bounded memory. */
@NullMarked
package io.skewscope.keys;

import org.jspecify.annotations.NullMarked;
