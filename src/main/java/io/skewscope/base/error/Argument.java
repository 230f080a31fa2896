package io.skewscope.base.error;

import org.jspecify.annotations.Nullable;

/** A setting and its value, as passed in a command that a report suggests. The value is null for a switch. */
public record Argument(Setting setting, @Nullable String value) {}
