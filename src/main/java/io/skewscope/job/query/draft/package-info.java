/** Drafts changes to the user's text, and has the user's Spark check them. */
@NullMarked
package io.skewscope.job.query.draft;

import org.jspecify.annotations.NullMarked;
