package io.skewscope.cli.option;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.engine.remedy.Operation;
import io.skewscope.job.JoinRequest;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Options for what the reducers do, and for the other side of a join. */
public final class JoinOptions {
    @Option(
            names = "--operation",
            paramLabel = "OP",
            order = 4,
            converter = Converters.Operations.class,
            completionCandidates = Converters.Operations.class,
            description =
                    "What the reducers do, which decides what is shuffled and which remedies are legal: ${COMPLETION-CANDIDATES} (the default).")
    @Nullable
    Operation operation;

    @Option(
            names = "--other-side",
            paramLabel = "INPUT",
            order = 5,
            description = "The other side of a join. Repeatable.")
    List<String> otherSide = new ArrayList<>();

    @Option(
            names = "--other-key",
            paramLabel = "COL",
            order = 10,
            description = "Its key's column, if that has another name.")
    List<String> otherKeys = new ArrayList<>();

    public JoinRequest request() {
        return new JoinRequest(requireNonNullElse(operation, new Operation.Unknown()), otherSide, otherKeys);
    }
}
