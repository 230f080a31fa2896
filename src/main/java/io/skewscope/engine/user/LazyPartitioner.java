package io.skewscope.engine.user;

import io.skewscope.engine.partition.Partitioner;
import io.skewscope.engine.partition.PartitionerFactory;
import io.skewscope.engine.partition.UserCode;
import io.skewscope.key.Key;
import io.skewscope.key.count.KeyCounts;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A job's own partitioner, whose class is loaded on first use. Until then, a profile can be used without the class. */
final class LazyPartitioner implements PartitionerFactory {
    private final String title;
    private final Supplier<UserPartitioner> loader;
    private @Nullable UserPartitioner loaded;
    private List<Key> heaviest = List.of();

    LazyPartitioner(String title, Supplier<UserPartitioner> loader) {
        this.title = title;
        this.loader = loader;
    }

    private synchronized UserPartitioner loaded() {
        if (loaded == null) {
            loaded = loader.get();
        }
        return loaded;
    }

    @Override
    public String title() {
        return title;
    }

    @Override
    public synchronized PartitionerFactory fittedTo(KeyCounts counts, double scale, Set<Key> leftOut) {
        heaviest = UserPartitioner.heaviest(counts);
        return this;
    }

    @Override
    public synchronized Partitioner build(int reducers) {
        return loaded().build(reducers, heaviest);
    }

    @Override
    public Optional<UserCode> userCode() {
        return loaded().userCode();
    }
}
