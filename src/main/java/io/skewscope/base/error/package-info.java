/** Errors that the user can correct, and warnings that the user should see. */
@NullMarked
package io.skewscope.base.error;

import org.jspecify.annotations.NullMarked;
