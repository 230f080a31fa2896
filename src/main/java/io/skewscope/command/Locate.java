package io.skewscope.command;

import io.skewscope.keys.Key;
import io.skewscope.keys.KeyLabel;
import io.skewscope.keys.KeySchema;
import io.skewscope.keys.KeyType;
import io.skewscope.keys.WritableKeys;
import io.skewscope.partition.BuiltIn;
import io.skewscope.partition.HadoopHash;
import io.skewscope.partition.Hashed;
import io.skewscope.partition.JobProperties;
import io.skewscope.partition.KeyRequest;
import io.skewscope.partition.PartitionRequest;
import io.skewscope.partition.Partitioner;
import io.skewscope.partition.Pinned;
import io.skewscope.partition.Scheme;
import io.skewscope.usercode.UserPartitioning;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where does this key go? */
public final class Locate {
    public record Request(List<String> keys, @Nullable Integer reducers, PartitionRequest partitioning) {}

    private Locate() {}

    public static Locations run(Request request, Context context) {
        return context.watchdog().supervise(() -> locate(request, context));
    }

    private static Locations locate(Request request, Context context) {
        JobProperties properties = context.properties();
        int reducers = Schemes.reducers(request.reducers, properties);
        KeyRequest key = request.partitioning.key();
        int columns = key.className() != null
                ? request.keys.get(0).split(Pattern.quote(key.separator()), -1).length
                : Math.max(1, key.types().size());
        Scheme scheme = Schemes.resolve(
                request.partitioning, KeySchema.ofText(Collections.nCopies(columns, "key")), properties, context);
        Partitioner partitioner = reducers == 0 ? null : scheme.partitioning().forCount(reducers);
        List<Locations.Location> keys = request.keys.stream()
                .map(typed -> scheme.parseKey(typed, key.separator()))
                .map(parsed -> partitioner == null
                        ? new Locations.Location(
                                scheme.format().label(parsed),
                                null,
                                null,
                                "A map-only job does not partition its output.",
                                null)
                        : location(parsed, scheme, partitioner, reducers))
                .toList();
        List<String> warnings = new ArrayList<>(scheme.warnings());
        if (scheme.partitioning() instanceof UserPartitioning user
                && !user.spec().isHadoops()
                && reducers > 1) {
            warnings.add(user.title() + " was called with an empty value.");
        }
        warnings.addAll(properties.warnings(scheme.partitioning().title()));
        return new Locations(scheme, reducers, keys, warnings);
    }

    private static Locations.Location location(Key key, Scheme scheme, Partitioner partitioner, int reducers) {
        KeyLabel label = scheme.format().label(key);
        int partition = partitioner.partition(key);
        if (!(scheme.partitioning() instanceof Hashed hashed) || (reducers == 1 && scheme.is(BuiltIn.BINARY))) {
            return new Locations.Location(label, null, partition, working(key, scheme, partitioner, reducers), null);
        }
        int hash = hashed.hash().applyAsInt(key);
        String working = hashed.remainder() == Hashed.Remainder.FLOOR
                ? "floorMod(" + hash + ", " + reducers + ") = " + partition
                : "(" + hash + " & 0x7fffffff) % " + reducers + " = " + hashed.dividend(key) + " % " + reducers + " = "
                        + partition;
        Locations.Textbook textbook = null;
        if (scheme.is(BuiltIn.HASH) && scheme.format() instanceof WritableKeys keys && keys.type() == KeyType.TEXT) {
            Hashed string = HadoopHash.plain(KeyType.JAVA_STRING);
            int other = string.forCount(reducers).partition(key);
            textbook = other == partition
                    ? null
                    : new Locations.Textbook(string.hash().applyAsInt(key), other);
        }
        return new Locations.Location(label, hash, partition, working, textbook);
    }

    private static String working(Key key, Scheme scheme, Partitioner partitioner, int reducers) {
        if (reducers == 1) {
            return "With one reducer the partitioner is never called.";
        }
        if (scheme.partitioning() instanceof Pinned pinned) {
            return pinned.pins().containsKey(key)
                    ? "It is pinned there."
                    : pinned.rest().title() + " over the partitions that no key is pinned to.";
        }
        List<Key> points = partitioner.splitPoints();
        if (points.isEmpty()) {
            return "So says " + scheme.partitioning().title() + ".";
        }
        int partition = partitioner.partition(key);
        return (partition == 0
                        ? ""
                        : scheme.format().label(points.get(partition - 1)).quoted() + " <= ") + "key"
                + (partition == points.size()
                        ? ""
                        : " < " + scheme.format().label(points.get(partition)).quoted());
    }
}
