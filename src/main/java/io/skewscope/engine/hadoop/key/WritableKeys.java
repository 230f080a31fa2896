package io.skewscope.engine.hadoop.key;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.skewscope.key.Cells;
import io.skewscope.key.Key;
import io.skewscope.key.KeyFormat;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Keys as Hadoop sees them: one Writable. Several columns are joined into one text, and a real null is empty. */
public final class WritableKeys implements KeyFormat {
    private final List<WritableType> types;
    private final WritableType type;
    private final String separator;
    private final List<Key> nullKeys;

    /** Creates the format. The spellings of null change no key; they only let a report name nulls as the cause. */
    public WritableKeys(List<WritableType> types, String separator, List<String> nullSpellings) {
        this.types = List.copyOf(types);
        this.separator = separator;
        WritableType first = types.get(0);
        type = types.size() == 1 || (!first.isNumber() && Set.copyOf(types).size() == 1) ? first : WritableType.TEXT;
        nullKeys = nullSpellings.stream()
                .map(spelling -> Key.of(String.join(separator, Collections.nCopies(types.size(), spelling))))
                .filter(cell -> type.accepts(cell.array(), 0, cell.length()))
                .map(type::parse)
                .distinct()
                .toList();
    }

    /** Returns the Writable type of the whole key. */
    public WritableType type() {
        return type;
    }

    @Override
    public List<WritableType> types() {
        return types;
    }

    @Override
    public boolean takesAsNull(@Nullable Key cell) {
        return false;
    }

    @Override
    public Key fromRawBytes(Key raw) {
        if (Cells.isOneCell(raw)) {
            return type.parse(raw);
        }
        List<@Nullable Key> cells = Cells.unpack(raw);
        ByteArrayOutputStream joined = new ByteArrayOutputStream(raw.length());
        for (int column = 0; column < cells.size(); column++) {
            WritableType columnType = types.get(column);
            Key cell = requireNonNullElse(cells.get(column), Key.EMPTY);
            Key text = columnType.isNumber() ? Key.of(columnType.display(columnType.parse(cell))) : cell;
            if (column > 0) {
                joined.writeBytes(separator.getBytes(UTF_8));
            }
            joined.write(text.array(), text.offset(), text.length());
        }
        return type.parse(Key.of(joined.toByteArray()));
    }

    @Override
    public boolean keepsOneCell() {
        return type == WritableType.TEXT;
    }

    @Override
    public List<Key> nullKeys() {
        return nullKeys;
    }

    @Override
    public List<@Nullable String> columns(Key key) {
        List<@Nullable String> columns = new ArrayList<>();
        Collections.addAll(
                columns, display(key).split(Pattern.quote(separator), separator.isEmpty() ? 1 : types.size()));
        return columns;
    }

    @Override
    public String display(Key key) {
        return type.display(key);
    }

    @Override
    public int serializedSize(Key key) {
        return type.serializedSize(key);
    }

    @Override
    public String typeName() {
        return type.title();
    }

    @Override
    public String typeLabel() {
        return type.typeName().toString();
    }
}
