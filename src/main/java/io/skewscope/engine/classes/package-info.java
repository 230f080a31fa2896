/** Compiles a user's own classes, and makes and compares their objects. */
@NullMarked
package io.skewscope.engine.classes;

import org.jspecify.annotations.NullMarked;
