package io.skewscope.advice.remedy;

import io.skewscope.engine.remedy.Operation;
import java.util.List;
import java.util.Optional;

/**
 * The remedies, and the operations whose results each leaves unchanged. Of two that are equally fast, the earlier is the
 * smaller change, and is preferred.
 */
public enum RemedyKind {
    REDUCER_COUNT,
    REHASH,
    ISOLATE,
    TOTAL_ORDER,
    SPREAD_NULLS,
    SALT,
    DROP_NULLS,
    COMBINER,
    MAP_JOIN;

    /** Whether it leaves the operation's result unchanged. */
    public boolean isLegalFor(Operation operation) {
        return switch (this) {
            case REDUCER_COUNT, TOTAL_ORDER -> true;
            case REHASH, ISOLATE -> operation.allowsAnyPartitioner();
            case SALT, SPREAD_NULLS -> operation.allowsSplitting();
            case DROP_NULLS -> operation.allowsDroppingNulls();
            case MAP_JOIN -> operation.allowsBroadcast();
            case COMBINER -> operation.allowsCombining();
        };
    }

    /** Of the operations that a user can name. */
    public List<Operation> legalFor() {
        return Operation.named().stream().filter(this::isLegalFor).toList();
    }

    /** Empty where the engine can't do it, or the keys give it nothing to do. */
    Optional<SimulatedRemedy> propose(RemedyContext context) {
        return switch (this) {
            case REDUCER_COUNT -> Optional.of(SimpleRemedies.reducerCount(context));
            case REHASH -> SimpleRemedies.rehash(context);
            case ISOLATE -> Isolation.propose(context);
            case TOTAL_ORDER -> SimpleRemedies.totalOrder(context);
            case SALT, SPREAD_NULLS -> Salting.propose(this, context);
            case DROP_NULLS -> SimpleRemedies.dropNulls(context);
            case MAP_JOIN -> SimpleRemedies.mapJoin(context);
            case COMBINER -> SimpleRemedies.combiner(context);
        };
    }
}
