package io.skewscope.advice.diagnose;

import io.skewscope.key.KeyFormat;
import io.skewscope.model.load.KeyCost;
import io.skewscope.model.load.Loads;
import io.skewscope.model.load.Shuffle;
import io.skewscope.model.time.CostModel;
import io.skewscope.model.time.TimeBasis;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * What the diagnosis knows about the keys behind the loads.
 *
 * @param cost null for a real run, whose keys' times are not known
 * @param hotPart called only if the loads are skewed, since it takes a pass over the keys
 * @param remarks remarks on the records that never reach a reducer
 * @param firstPiece maps a task that read a piece of a split partition to the first such task, under which
 *     {@code loads} holds the whole partition
 */
public record KeyEvidence(
        Loads loads,
        KeyFormat format,
        long distinctKeys,
        Shuffle shuffle,
        @Nullable CostModel cost,
        Supplier<Optional<HotPart>> hotPart,
        List<Remark> remarks,
        IntUnaryOperator firstPiece) {
    /** Returns the time of a task with the load that the function prices, or null if no time may be quoted. */
    @Nullable
    Double secondsAlone(ToDoubleFunction<KeyCost> load) {
        return cost == null || cost.basis() == TimeBasis.ASSUMED
                ? null
                : cost.seconds(load.applyAsDouble(cost.keyCost()));
    }
}
