/** Describes a job before it runs, whatever the source of its keys. */
@NullMarked
package io.skewscope.job;

import org.jspecify.annotations.NullMarked;
