package io.skewscope.engine.sql;

import static java.util.stream.Collectors.joining;

import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.engine.partition.PartitionerFactory;
import io.skewscope.engine.remedy.CodeFile;
import io.skewscope.engine.remedy.Operation;
import io.skewscope.engine.remedy.Remedy;
import io.skewscope.engine.remedy.RemedyCode;
import io.skewscope.engine.remedy.SaltColumn;
import io.skewscope.key.Cells;
import io.skewscope.key.Key;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A query can't choose its partitioner, so its remedies are in its SQL. */
public record SqlRemedies(
        SqlPartitioner kind, List<SqlType> types, Optional<OtherHash> hashOnceCountIsSet, SqlDialect dialect)
        implements RemedyCode {
    @Override
    public Optional<PartitionerFactory> withSaltColumn() {
        return Optional.of(
                kind.hash(Stream.concat(types.stream(), Stream.of(SqlType.INT)).toList()));
    }

    @Override
    public Optional<Message> obstacleTo(Remedy remedy, Operation operation) {
        boolean needsTheText = remedy instanceof Remedy.DistinctKeys
                || (remedy instanceof Remedy.Salts salts
                        && (salts.ofOtherSide()
                                || operation.equals(new Operation.Window(true))
                                || operation instanceof Operation.Repartition));
        return Optional.of(Message.of("it is a change to the query's own text, which %s gives", Setting.SQL))
                .filter(any -> needsTheText);
    }

    @Override
    public List<CodeFile> files(Remedy remedy, Target target) {
        return List.of(CodeFile.of("remedy.sql", new SqlCode(remedy, target, this).text()));
    }

    @Override
    public List<SaltColumn.Case> cases(Remedy remedy) {
        Stream<Map.Entry<Key, List<Integer>>> salts = remedy instanceof Remedy.Salts salted
                ? salted.salts().entrySet().stream()
                : remedy instanceof Remedy.IsolatingSalts isolating
                        ? isolating.salts().entrySet().stream()
                                .map(key -> Map.entry(key.getKey(), List.of(key.getValue())))
                        : Stream.empty();
        return salts.map(key -> new SaltColumn.Case(
                        columns -> condition(key.getKey(), columns),
                        key.getValue(),
                        !Cells.unpack(key.getKey()).subList(0, types.size()).contains(null)))
                .toList();
    }

    private String condition(Key key, List<String> columns) {
        List<@Nullable Key> values = Cells.unpack(key);
        return IntStream.range(0, columns.size())
                .mapToObj(at -> {
                    Key value = values.get(at);
                    return columns.get(at)
                            + (value == null ? " IS NULL" : " = " + SqlText.literal(types.get(at), value));
                })
                .collect(joining(" AND "));
    }
}
