/** The changes that can be made to a stage, and the interface that generates their code. */
@NullMarked
package io.skewscope.engine.remedy;

import org.jspecify.annotations.NullMarked;
