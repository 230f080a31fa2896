package io.skewscope.engine.spark;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.base.text.Printable;
import io.skewscope.engine.QueryKeyFormat;
import io.skewscope.engine.ShuffleSpec;
import io.skewscope.engine.partition.Hashed;
import io.skewscope.engine.partition.PartitionerFactory;
import io.skewscope.engine.remedy.CodeFile;
import io.skewscope.engine.remedy.Remedy;
import io.skewscope.engine.remedy.RemedyCode;
import io.skewscope.engine.remedy.SaltColumn;
import io.skewscope.engine.sql.SqlType;
import io.skewscope.key.Cells;
import io.skewscope.key.Key;
import io.skewscope.key.KeyFormat;
import io.skewscope.key.KeyType;
import io.skewscope.key.RowKeys;
import io.skewscope.key.TypeName;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The shuffle of a query, whose keys Spark itself has hashed. Any key type therefore works, and an unknown type is
 * shown as text.
 */
public final class QueryShuffle {
    private QueryShuffle() {}

    public static ShuffleSpec of(List<String> typeNames, ZoneId zone, @Nullable String placedBy) {
        List<Optional<SqlType>> known = typeNames.stream()
                .map(name -> SqlType.named(TypeName.parse(name), zone))
                .toList();
        List<SqlType> types =
                known.stream().map(type -> type.orElse(SqlType.STRING)).toList();
        SparkPartitioner kind = SparkPartitioner.SPARK_SQL;
        Hashed hash = new Hashed(
                requireNonNullElse(placedBy, kind.hash(types).title()), HashedKey::hash, Hashed.Remainder.FLOOR);
        return new ShuffleSpec(
                kind.label(),
                kind.engine(),
                new Keys(new RowKeys(types, List.of()), typeNames),
                hash,
                new Salted(kind.remedyCode(types), hash.title(), known.stream().allMatch(Optional::isPresent)),
                List.of(),
                List.of());
    }

    /** Offers salting only if all key types are known, since the SQL must write each salted key as a literal. */
    private record Salted(RemedyCode sql, String title, boolean hasLiterals) implements RemedyCode {
        @Override
        public Optional<PartitionerFactory> withSaltColumn() {
            return hasLiterals
                    ? Optional.of(new Hashed(title, Salted::hash, Hashed.Remainder.FLOOR))
                    : Optional.empty();
        }

        /**
         * Hashes the salt with the key's hash as the seed. A bucket keeps its hash, since its keys would scatter evenly
         * and buckets are already spread evenly.
         */
        private static int hash(Key salted) {
            Key key = HashedKey.values(salted);
            int seed = HashedKey.hash(key);
            // The salt is the last cell, where a key has its hash.
            return Cells.isOneCell(key) ? seed : SparkHash.ofInt(HashedKey.hash(salted), seed);
        }

        @Override
        public List<SaltColumn.Case> cases(Remedy remedy) {
            return sql.cases(remedy);
        }

        @Override
        public List<CodeFile> files(Remedy remedy, Target target) {
            return sql.files(remedy, target);
        }
    }

    private record Keys(KeyFormat values, List<String> typeNames) implements QueryKeyFormat {
        @Override
        public Key key(List<@Nullable String> texts, int hash) {
            List<@Nullable Key> cells = new ArrayList<>();
            texts.forEach(text -> cells.add(text == null ? null : Key.of(text)));
            return HashedKey.of(values.fromRawBytes(Cells.pack(cells)), hash);
        }

        @Override
        public Key bucket(int number, int remainder, long keys) {
            return HashedKey.bucket(number, remainder, keys);
        }

        @Override
        public long keysIn(Key key) {
            return HashedKey.keysIn(key);
        }

        @Override
        public List<? extends KeyType> types() {
            return values.types();
        }

        @Override
        public boolean takesAsNull(@Nullable Key cell) {
            return cell == null;
        }

        /** Converts only the values, since only Spark can add their hash. */
        @Override
        public Key fromRawBytes(Key raw) {
            return values.fromRawBytes(raw);
        }

        @Override
        public List<Key> nullKeys() {
            return values.nullKeys().stream()
                    .map(key -> HashedKey.of(key, SparkHash.SEED))
                    .toList();
        }

        @Override
        public boolean isNull(Key key) {
            return HashedKey.keysIn(key) == 0 && values.isNull(HashedKey.values(key));
        }

        @Override
        public KeyFormat inAJoin() {
            return new Keys(values.inAJoin(), typeNames);
        }

        @Override
        public List<@Nullable String> columns(Key key) {
            return values.columns(HashedKey.values(key));
        }

        @Override
        public String display(Key key) {
            return values.display(HashedKey.values(key));
        }

        @Override
        public int serializedSize(Key key) {
            return 0;
        }

        @Override
        public String typeName() {
            return Printable.list(typeNames);
        }

        @Override
        public String typeLabel() {
            return TypeName.joined(typeNames.stream().map(TypeName::parse).toList());
        }
    }
}
