/** Keeps a user's program from changing files or opening connections while it is measured. */
@NullMarked
package io.skewscope.sandbox;

import org.jspecify.annotations.NullMarked;
