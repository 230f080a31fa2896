/** The exception for what the user can put right. */
@NullMarked
package io.skewscope.error;

import org.jspecify.annotations.NullMarked;
