package io.skewscope.cli.option;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Options for how much of a reduce phase a report lists, and for the most imbalance allowed. */
public final class ListOptions {
    private static final int USUAL_TOP = 10;

    @Option(
            names = "--top",
            paramLabel = "N",
            order = 62,
            converter = Converters.RowNumber.class,
            description = "How many keys and rows to list. Default: 10.")
    @Nullable
    Integer top;

    @Option(names = "--all", order = 63, description = "List every partition and cause, or every run.")
    boolean all;

    @Option(
            names = "--max-imbalance",
            paramLabel = "RATIO",
            order = 64,
            converter = Converters.Factor.class,
            description = "Exit with 1 if the imbalance is above this, or unknown.")
    @Nullable
    Double maxImbalance;

    public boolean hasGate() {
        return maxImbalance != null;
    }

    public int top() {
        return requireNonNullElse(top, USUAL_TOP);
    }

    @Nullable
    Integer rows() {
        return all ? Integer.valueOf(Integer.MAX_VALUE) : top;
    }
}
