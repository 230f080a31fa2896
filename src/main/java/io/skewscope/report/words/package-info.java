/** The sentences that the text and HTML reports share. */
@NullMarked
package io.skewscope.report.words;

import org.jspecify.annotations.NullMarked;
