/** The verdict and its causes, as data. */
@NullMarked
package io.skewscope.diagnose;

import org.jspecify.annotations.NullMarked;
