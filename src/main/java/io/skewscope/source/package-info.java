/** Where bytes come from and go to: files, folders, globs, stdin, HDFS, compression and atomic output. */
@NullMarked
package io.skewscope.source;

import org.jspecify.annotations.NullMarked;
