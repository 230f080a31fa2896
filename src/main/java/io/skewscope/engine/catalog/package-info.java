/** The list of engines, and the choice among them. A new engine needs its own package and a line here. */
@NullMarked
package io.skewscope.engine.catalog;

import org.jspecify.annotations.NullMarked;
