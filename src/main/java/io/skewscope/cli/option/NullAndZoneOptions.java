package io.skewscope.cli.option;

import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Options for what a key's text means to the engine. */
public final class NullAndZoneOptions {
    @Option(
            names = "--null",
            paramLabel = "TEXT",
            order = 32,
            description = "A spelling of null, in place of the engine's own. Repeatable.")
    public @Nullable List<String> nullSpellings;

    @Option(
            names = "--time-zone",
            paramLabel = "ZONE",
            order = 32,
            description = "Spark's session time zone, for timestamp keys. Default: UTC.")
    public @Nullable String timeZone;
}
