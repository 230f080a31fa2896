package io.skewscope.command;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.command.result.ColumnsResult;
import io.skewscope.command.result.NextStep;
import io.skewscope.engine.Engine;
import io.skewscope.engine.JobProperties;
import io.skewscope.engine.PartitionRequest;
import io.skewscope.engine.ShuffleSpec;
import io.skewscope.engine.catalog.ShuffleSpecs;
import io.skewscope.input.request.InputRequest;
import io.skewscope.input.row.ReadSummary;
import io.skewscope.job.Workspace;
import io.skewscope.job.data.EveryColumn;
import io.skewscope.key.KeyFormat;
import io.skewscope.model.load.KeyLoad;
import io.skewscope.model.load.LoadUnit;
import io.skewscope.model.load.Loads;
import io.skewscope.model.load.Placement;
import io.skewscope.model.load.Workload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@code columns} command, which shows which of an input's columns would make a bad key. */
public final class RankColumns {
    /** A column's chart shows at most this many partitions. */
    private static final int MOST_LOADS_KEPT = 50;

    public record Request(
            InputRequest input,
            PartitionRequest partitioning,
            @Nullable Integer reducers) {}

    private RankColumns() {}

    public static ColumnsResult run(Request request, Workspace workspace) {
        JobProperties properties = workspace.properties();
        Engine engine = ShuffleSpecs.engine(request.partitioning, properties);
        int reducers = properties.reducers(request.reducers, engine);
        if (reducers == 0) {
            throw new UserException("With 0 reducers nothing is partitioned. Pass %s 1 or more.", Setting.REDUCERS);
        }
        try (EveryColumn input = new EveryColumn(request.input, request.partitioning, properties, workspace)) {
            List<ColumnsResult.Column> columns = new ArrayList<>();
            List<ShuffleSpec> specs = new ArrayList<>();
            ReadSummary summary = input.count(column -> {
                columns.add(judge(column, reducers));
                specs.add(column.spec());
            });
            columns.sort(Comparator.comparingDouble(column -> -column.imbalance()));
            String partitioner = specs.get(0).partitioners().title();
            return new ColumnsResult(
                    input.name(),
                    summary,
                    engine,
                    partitioner,
                    reducers,
                    properties.assumedCount(),
                    columns,
                    next(columns),
                    Stream.of(input.warnings(), specs.get(0).warnings(), properties.warnings(partitioner))
                            .flatMap(List::stream)
                            .toList());
        }
    }

    private static ColumnsResult.Column judge(EveryColumn.Column column, int reducers) {
        KeyFormat format = column.spec().format();
        Placement hashed = Placement.by(column.spec()
                .partitioners()
                .fittedTo(column.counts(), 1, Set.of())
                .forCount(reducers));
        DoubleAdder nulls = new DoubleAdder();
        Placement countingNulls = (key, records, bytes, joined, loads) -> {
            if (format.isNull(key)) {
                nulls.add(records);
            }
            hashed.place(key, records, bytes, joined, loads);
        };
        Loads loads = Loads.of(Workload.recordsOf(column.counts()), reducers, countingNulls, LoadUnit.RECORDS, 1);
        double all = (double) column.counts().records();
        KeyLoad hot = loads.heaviestKeys().get(0);
        return new ColumnsResult.Column(
                column.name(),
                column.arguments(),
                column.counts().distinctKeys(),
                format.label(hot.key()),
                hot.records() / all,
                nulls.sum() / all,
                IntStream.range(0, reducers)
                        .mapToDouble(partition -> -loads.recordsOn(partition))
                        .sorted()
                        .limit(MOST_LOADS_KEPT)
                        .mapToObj(negated -> -negated * reducers / all)
                        .toList());
    }

    /** Suggests the worst column, preferring one that has several values, as any key does. */
    private static NextStep next(List<ColumnsResult.Column> worstFirst) {
        return new NextStep.Rerun(
                "analyze",
                null,
                worstFirst.stream()
                        .filter(column -> column.distinctKeys() > 1 && column.isSkewed())
                        .findFirst()
                        .orElse(worstFirst.get(0))
                        .arguments());
    }
}
