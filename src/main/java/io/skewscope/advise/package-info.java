/** The sweep of reducer counts and the remedies, each simulated before it is shown. */
@NullMarked
package io.skewscope.advise;

import org.jspecify.annotations.NullMarked;
