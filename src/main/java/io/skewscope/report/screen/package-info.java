/** The text report, which fits 80 by 24 and reads without colour. */
@NullMarked
package io.skewscope.report.screen;

import org.jspecify.annotations.NullMarked;
