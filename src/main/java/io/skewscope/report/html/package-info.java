/** The HTML report: one file that loads nothing, with charts in inline SVG that need no script. */
@NullMarked
package io.skewscope.report.html;

import org.jspecify.annotations.NullMarked;
