package io.skewscope.advice.check;

import io.skewscope.engine.partition.PartitionFailure;
import io.skewscope.key.KeyLabel;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Collects violations from any thread. Of each kind it keeps the one whose key's text sorts first. */
public final class Violations {
    private final int reducers;
    private final Map<Violation.Kind, Violation> firsts = new EnumMap<>(Violation.Kind.class);

    public Violations(int reducers) {
        this.reducers = reducers;
    }

    public void add(PartitionFailure failure) {
        add(Violation.of(reducers, failure));
    }

    synchronized void add(Violation violation) {
        firsts.merge(violation.kind(), violation, (kept, next) -> text(next).compareTo(text(kept)) < 0 ? next : kept);
    }

    private static String text(Violation violation) {
        KeyLabel key = violation.key();
        return key == null ? "" : key.text();
    }

    synchronized boolean has(Violation.Kind kind) {
        return firsts.containsKey(kind);
    }

    public synchronized List<Violation> toList() {
        return List.copyOf(firsts.values());
    }
}
