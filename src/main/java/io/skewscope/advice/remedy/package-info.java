/** Simulates each remedy. */
@NullMarked
package io.skewscope.advice.remedy;

import org.jspecify.annotations.NullMarked;
