/** Decides whether a stage is skewed, and finds the causes. */
@NullMarked
package io.skewscope.advice.diagnose;

import org.jspecify.annotations.NullMarked;
