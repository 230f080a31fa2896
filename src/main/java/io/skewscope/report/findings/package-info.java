/** Puts every cause, warning, remedy and next step into words, once for all formats. */
@NullMarked
package io.skewscope.report.findings;

import org.jspecify.annotations.NullMarked;
