/** The charts of a web page. */
@NullMarked
package io.skewscope.report.chart;

import org.jspecify.annotations.NullMarked;
