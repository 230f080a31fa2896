/** Cuts text into chunks of whole records that any thread can parse. */
@NullMarked
package io.skewscope.input.text;

import org.jspecify.annotations.NullMarked;
