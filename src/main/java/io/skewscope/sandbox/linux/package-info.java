/** Linux's own containment: Landlock for files, and a seccomp filter that shows what a process attempts. */
@NullMarked
package io.skewscope.sandbox.linux;

import org.jspecify.annotations.NullMarked;
