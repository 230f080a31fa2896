/** Keeps a user's program from changing files or opening connections while it is measured. */
@NullMarked
package io.skewscope.base.guard;

import org.jspecify.annotations.NullMarked;
