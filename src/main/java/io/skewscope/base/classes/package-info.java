/** The user's own jars, and the connectors of their Hadoop. */
@NullMarked
package io.skewscope.base.classes;

import org.jspecify.annotations.NullMarked;
