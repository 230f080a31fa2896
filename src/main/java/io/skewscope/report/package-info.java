/** Renders results as text, JSON, CSV, HTML and generated source. Nothing here simulates or judges. */
@NullMarked
package io.skewscope.report;

import org.jspecify.annotations.NullMarked;
