package io.skewscope.base.error;

/**
 * Something that the reader of a report should know. Each layer has its own sealed set of warnings, and the
 * {@code report} package has their text.
 */
public interface Warning {}
