/** What the user asks to read: the files, how their text is written, and which columns to take. */
@NullMarked
package io.skewscope.input.request;

import org.jspecify.annotations.NullMarked;
