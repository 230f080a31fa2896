package io.skewscope.engine.sql;

import io.skewscope.engine.partition.PartitionerFactory;
import io.skewscope.engine.remedy.CodeFile;
import io.skewscope.engine.remedy.Remedy;
import io.skewscope.engine.remedy.RemedyCode;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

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
    public List<CodeFile> files(Remedy remedy, Target target) {
        return List.of(CodeFile.of("remedy.sql", new SqlCode(remedy, target, this).text()));
    }
}
