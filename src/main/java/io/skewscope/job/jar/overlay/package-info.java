/**
 * Diverts a program's changes through Hadoop's file systems to the scratch folder, while the program still sees them as
 * if they were real.
 */
@NullMarked
package io.skewscope.job.jar.overlay;

import org.jspecify.annotations.NullMarked;
