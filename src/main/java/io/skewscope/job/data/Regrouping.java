package io.skewscope.job.data;

import io.skewscope.engine.ComparedShuffle;
import io.skewscope.engine.SerializedShuffle;
import io.skewscope.engine.ShuffleSpec;
import io.skewscope.engine.partition.Partitioner;
import io.skewscope.engine.remedy.SourceTable;
import io.skewscope.job.CountedStage;
import io.skewscope.job.InputFacts;
import io.skewscope.key.Group;
import io.skewscope.key.Key;
import io.skewscope.key.count.KeyCounter;
import io.skewscope.key.count.KeyCounts;
import io.skewscope.key.count.PlacedCounts;
import io.skewscope.model.load.Shuffle;
import io.skewscope.model.load.Workload;
import java.util.List;
import java.util.Set;

/** Merges a stage's keys into the groups that the job's own comparators would form. */
final class Regrouping {
    private Regrouping() {}

    /** Partitions each key before grouping it, since a partitioner may separate keys that compare as equal. */
    static CountedStage of(CountedStage plain, ComparedShuffle compared, int reducers) {
        ShuffleSpec spec = compared.shuffle().spec();
        CountedStage.Placements known = plain.placements();
        boolean samples = spec.partitioners().ordersKeys();
        Partitioner partitioner =
                samples || known != null ? key -> 0 : spec.partitioners().forCount(reducers);
        KeyCounter counter = plain.workload().counts().ofInput().newCounter();
        PlacedCounts.Visitor serialized = PlacedCounts.adder(counter.newTally());
        if (known != null) {
            known.placed()
                    .forEach((key, partition, records, valueBytes) ->
                            serialized.visit(compared.serializer().apply(key), partition, records, valueBytes));
        } else {
            plain.workload().counts().ofInput().forEach((key, records, valueBytes) -> {
                Key bytes = compared.serializer().apply(key);
                serialized.visit(
                        bytes,
                        partitioner.partition(
                                Group.of(0, bytes, plain.spec().format().display(key))),
                        records,
                        valueBytes);
            });
        }
        SerializedShuffle.Grouped grouped = compared.shuffle().group(new PlacedCounts(counter.finish()), reducers);
        KeyCounts groups = grouped.placed().wholeKeys();
        Shuffle shuffle = plain.workload().shuffle();
        InputFacts facts = plain.input().facts();
        return new CountedStage(
                spec.with(spec.partitioners().fittedTo(groups, shuffle.scale(), Set.of())),
                new CountedStage.Side(
                        Workload.of(groups, spec.format(), shuffle),
                        new InputFacts(
                                facts.name(),
                                SourceTable.UNNAMED,
                                facts.summary(),
                                groups.distinctKeys(),
                                facts.mergedSpellings(),
                                facts.origin())),
                null,
                plain.operation(),
                samples
                        ? null
                        : new CountedStage.Placements(
                                reducers,
                                grouped.placed(),
                                known == null ? List.of() : known.someValues(),
                                grouped.groups(),
                                List.of()),
                plain.properties(),
                plain.warnings());
    }
}
