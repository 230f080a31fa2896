/** Sends what a program changes through Hadoop's file systems to the scratch folder, and shows it those changes. */
@NullMarked
package io.skewscope.job.jar.overlay;

import org.jspecify.annotations.NullMarked;
