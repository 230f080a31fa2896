/** Loads, their price in time, the schedule, and the reduce phase that simulations and real runs both end in. */
@NullMarked
package io.skewscope.load;

import org.jspecify.annotations.NullMarked;
