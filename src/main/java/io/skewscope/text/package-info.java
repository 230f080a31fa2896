/** Figures and users' text, as people write and read them. */
@NullMarked
package io.skewscope.text;

import org.jspecify.annotations.NullMarked;
