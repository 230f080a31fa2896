/** Writes JSON and CSV, for programs and spreadsheets. */
@NullMarked
package io.skewscope.report.data;

import org.jspecify.annotations.NullMarked;
