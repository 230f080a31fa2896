package io.skewscope.command.result;

import io.skewscope.base.error.Warning;
import io.skewscope.engine.ShuffleSpec;
import io.skewscope.engine.partition.HashSteps;
import io.skewscope.key.KeyLabel;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The result of {@code locate}. */
public record LocateResult(ShuffleSpec spec, int reducers, List<Location> keys, List<Warning> warnings)
        implements Result {
    /** Where one key goes. The partition is null if there are no reducers. */
    public record Location(KeyLabel key, @Nullable Integer partition, HashSteps steps) {}

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
