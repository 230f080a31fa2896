/** Queries history servers over HTTP. */
@NullMarked
package io.skewscope.history.web;

import org.jspecify.annotations.NullMarked;
