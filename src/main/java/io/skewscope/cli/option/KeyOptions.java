package io.skewscope.cli.option;

import io.skewscope.base.error.UserException;
import io.skewscope.engine.KeyRequest;
import io.skewscope.key.TypeName;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Options that describe the key. */
public final class KeyOptions {
    @Option(
            names = "--key-type",
            paramLabel = "TYPE",
            split = ",(?![^(]*\\))",
            splitSynopsisLabel = ",",
            order = 10,
            converter = Converters.KeyTypes.class,
            completionCandidates = Converters.KeyTypes.class,
            description = "One of ${COMPLETION-CANDIDATES}; for Spark and Hive, one for each column. Default: text.")
    List<TypeName> types = new ArrayList<>();

    @Option(
            names = "--key-separator",
            paramLabel = "TEXT",
            order = 31,
            converter = Converters.Separator.class,
            description = "What joins a key's columns. Default: a tab.")
    public String separator = "\t";

    @Mixin
    NullAndZoneOptions values = new NullAndZoneOptions();

    public KeyRequest request(@Nullable String keyClass) {
        if (keyClass != null && !types.isEmpty()) {
            throw new UserException("--key-class and --key-type both say what the key is. Keep one.");
        }
        return new KeyRequest(types, keyClass, separator, values.nullSpellings, values.timeZone);
    }
}
