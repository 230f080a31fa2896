/** Parses and formats numbers and user text. */
@NullMarked
package io.skewscope.base.text;

import org.jspecify.annotations.NullMarked;
