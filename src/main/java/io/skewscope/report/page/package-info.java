/** What each report says, whether on a screen or on a web page. */
@NullMarked
package io.skewscope.report.page;

import org.jspecify.annotations.NullMarked;
