/** Writes the text report, which fits a terminal of 80 by 24 and is readable without colour. */
@NullMarked
package io.skewscope.report.screen;

import org.jspecify.annotations.NullMarked;
