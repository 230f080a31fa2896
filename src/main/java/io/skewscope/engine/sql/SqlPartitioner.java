package io.skewscope.engine.sql;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.error.Warning;
import io.skewscope.engine.KeyRequest;
import io.skewscope.engine.PartitionerKind;
import io.skewscope.engine.ShuffleSetup;
import io.skewscope.engine.ShuffleSpec;
import io.skewscope.engine.partition.Hashed;
import io.skewscope.engine.remedy.RemedyCode;
import io.skewscope.key.KeyFormat;
import io.skewscope.key.KeySchema;
import io.skewscope.key.RowKeys;
import io.skewscope.key.TypeName;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** A partitioner that hashes a row of typed columns, and that a query cannot replace. */
public interface SqlPartitioner extends PartitionerKind {
    /** Returns the types whose hashes have been verified against the real engine. */
    List<SqlType.Kind> provenTypes();

    Hashed hash(List<SqlType> types);

    RemedyCode remedyCode(List<SqlType> types);

    default List<Warning> warnings() {
        return List.of();
    }

    @Override
    default ShuffleSpec resolve(ShuffleSetup setup) {
        setup.refusePartitionFile(this);
        List<SqlType> types = types(setup);
        KeyFormat format = new RowKeys(
                types,
                requireNonNullElse(
                        setup.key().nullSpellings(),
                        setup.schema().realNulls() ? List.of() : engine().nullSpellings()));
        Hashed hash = hash(types);
        if (!setup.request().pins().isEmpty()) {
            throw new UserException(
                    "%s needs a partitioner of your own, which %s does not allow. Leave it out.", Setting.PIN, label());
        }
        return new ShuffleSpec(
                label(),
                engine(),
                format,
                hash,
                remedyCode(types),
                List.of(Setting.PARTITIONER.to(label())),
                warnings());
    }

    /**
     * Returns the key's types: the user's, or else those that the input names, or else the stored columns', or else
     * strings.
     */
    private List<SqlType> types(ShuffleSetup setup) {
        KeySchema schema = setup.schema();
        ZoneId zone = setup.key().zone();
        List<String> stored = schema.columnTypes();
        boolean named = !schema.keyTypes().isEmpty()
                && (stored.isEmpty() || !schema.keyTypes().stream().allMatch(TypeName.TEXT::equals));
        List<TypeName> wanted = !setup.key().types().isEmpty()
                ? KeyRequest.forColumns(setup.key().types(), setup.columns())
                : named ? schema.keyTypes() : List.of();
        if (wanted.isEmpty() && stored.contains(KeySchema.UNTYPED)) {
            throw new UserException(
                    "A key column exists only in folder names, which don't give its type, and the hash depends on it. Pass %s.",
                    Setting.KEY_TYPE);
        }
        return IntStream.range(0, setup.columns())
                .mapToObj(at -> {
                    TypeName column = stored.isEmpty() ? null : TypeName.parse(stored.get(at));
                    SqlType type =
                            proven(wanted.isEmpty() ? requireNonNullElse(column, TypeName.TEXT) : wanted.get(at), zone);
                    return Optional.ofNullable(column)
                            .flatMap(name -> SqlType.named(name, zone))
                            .map(type::castFrom)
                            .orElse(type);
                })
                .toList();
    }

    private SqlType proven(TypeName name, ZoneId zone) {
        return SqlType.named(name, zone)
                .filter(type -> provenTypes().contains(type.kind()))
                .orElseThrow(() -> unproven(
                        name.toString(),
                        provenTypes().stream()
                                .map(kind -> TypeName.parse(kind.name()).toString())
                                .toList()));
    }
}
