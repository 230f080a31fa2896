package io.skewscope.engine;

import io.skewscope.base.error.Argument;
import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.error.Warning;
import io.skewscope.base.text.Figures;
import io.skewscope.base.text.Printable;
import io.skewscope.engine.partition.PartitionerFactory;
import io.skewscope.engine.remedy.RemedyCode;
import io.skewscope.key.Cells;
import io.skewscope.key.Key;
import io.skewscope.key.KeyFormat;
import io.skewscope.key.KeyType;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A stage's resolved partitioning: the engine, its key format, and its partitioner.
 *
 * @param name a built-in's label or the user's class
 * @param arguments the options that select this partitioner and key type, where they are not the defaults
 */
public record ShuffleSpec(
        String name,
        Engine engine,
        KeyFormat format,
        PartitionerFactory partitioners,
        RemedyCode remedyCode,
        List<Argument> arguments,
        List<Warning> warnings) {
    public ShuffleSpec with(PartitionerFactory other) {
        return new ShuffleSpec(name, engine, format, other, remedyCode, arguments, warnings);
    }

    public ShuffleSpec inAJoin() {
        return new ShuffleSpec(name, engine, format.inAJoin(), partitioners, remedyCode, arguments, warnings);
    }

    /** Returns the spec that applies once the user sets the number of reducers, which changes some engines' hash. */
    public ShuffleSpec withCountFixed() {
        return remedyCode
                .hashOnceCountIsSet()
                .map(other -> new ShuffleSpec(
                        other.name(), engine, format, other.partitioners(), remedyCode, arguments, warnings))
                .orElse(this);
    }

    /**
     * Returns warnings about setting the stage up for this many reducers, such as problems with sampled split points.
     */
    public List<Warning> warningsAt(int reducers) {
        return partitioners.ordersKeys() ? partitioners.forCount(reducers).warnings() : List.of();
    }

    /** Parses a key from a command-line argument in the same way as a key from a file. */
    public Key parseKey(String argument, String separator) {
        List<? extends KeyType> types = format.types();
        String[] cells =
                types.size() == 1 ? new String[] {argument} : argument.split(Pattern.quote(separator), types.size());
        if (cells.length != types.size()) {
            throw new UserException(
                    "The key %s has %s, not %s. Put %s between them, or name another %s.",
                    Printable.quoted(argument),
                    Figures.count(cells.length, "column"),
                    types.size(),
                    Printable.quoted(separator),
                    Setting.KEY_SEPARATOR);
        }
        List<Key> raw = Arrays.stream(cells).map(Key::of).toList();
        for (int column = 0; column < cells.length; column++) {
            Key cell = raw.get(column);
            if (!format.takesAsNull(cell) && !types.get(column).accepts(cell.array(), 0, cell.length())) {
                throw new UserException(
                        "The key %s is not of the type %s. Correct it, or change %s.",
                        Printable.quoted(cells[column]), types.get(column).typeName(), Setting.KEY_TYPE);
            }
        }
        return format.fromRawBytes(Cells.pack(raw));
    }

    public ShuffleSpec with(Engine other) {
        return new ShuffleSpec(name, other, format, partitioners, remedyCode, arguments, warnings);
    }

    public ShuffleSpec with(RemedyCode other) {
        return new ShuffleSpec(name, engine, format, partitioners, other, arguments, warnings);
    }
}
