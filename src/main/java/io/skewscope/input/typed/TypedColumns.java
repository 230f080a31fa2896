package io.skewscope.input.typed;

import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.io.Source;
import io.skewscope.base.text.Printable;
import io.skewscope.input.batch.Column;
import io.skewscope.input.batch.RowBatch;
import io.skewscope.input.request.InputRequest;
import io.skewscope.input.row.SelectedColumns;
import io.skewscope.key.KeySchema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ArrayUtils;

/** The columns that are read from a typed file. A struct's fields follow the top-level columns, as {@code address.city}. */
public final class TypedColumns<F extends TypedColumns.Field> {
    /** A column, or a field of a struct, in the terms of its format. */
    public interface Field {
        String name();

        /** Returns the type as its format writes it. */
        Object type();

        /** Returns the type that Spark gives the field, if it is one that is read. */
        Optional<String> sqlType();
    }

    /** Deeper structs are not opened. A schema may hold itself. */
    private static final int MOST_DEPTH = 16;

    private static final int MOST_FIELDS = 100_000;

    final String fileName;
    private final List<F> fields;
    final SelectedColumns selected;
    private final int[] toRead;
    private final int[] columnOfCell;
    private final boolean hasKeyPattern;

    /** Fails if a selected column has a type that is not read. */
    public TypedColumns(Source file, List<F> fields, InputRequest request) {
        this.fields = fields;
        fileName = file.name();
        selected = new SelectedColumns(
                fileName, file, fields.stream().map(Field::name).toList(), request);
        toRead = Arrays.stream(selected.storedOfCell)
                .filter(at -> at >= 0)
                .distinct()
                .toArray();
        columnOfCell = Arrays.stream(selected.storedOfCell)
                .map(at -> ArrayUtils.indexOf(toRead, at))
                .toArray();
        hasKeyPattern = request.selection().keyPattern() != null;
        for (int column : toRead) {
            unread(column).ifPresent(why -> {
                throw new UserException(why);
            });
        }
    }

    /** Returns the columns and then the fields within them, level by level. */
    public static <F> List<F> flattened(List<F> columns, Function<F, List<F>> fieldsOfStruct) {
        List<F> all = new ArrayList<>(columns);
        for (int depth = 0, from = 0; depth < MOST_DEPTH; depth++) {
            for (int to = all.size(); from < to && all.size() < MOST_FIELDS; from++) {
                all.addAll(fieldsOfStruct.apply(all.get(from)));
            }
        }
        return all;
    }

    /** Returns the stored columns that must be read, without duplicates. */
    public List<F> toRead() {
        return Arrays.stream(toRead).mapToObj(fields::get).toList();
    }

    Optional<Message> unread(int column) {
        Field field = fields.get(column);
        return field.sqlType().isPresent()
                ? Optional.empty()
                : Optional.of(unread(fileName, field.name(), field.type()));
    }

    /** A sum of whole numbers may be stored as any kind of number. */
    boolean isNumber(int column) {
        return fields.get(column).sqlType().orElse("").matches(".*int|float|double|decimal.*");
    }

    KeySchema schema() {
        List<String> keys = selected.keys();
        List<String> keyTypes = IntStream.range(0, keys.size())
                .mapToObj(cell -> columnOfCell[cell] < 0
                        ? selected.typeOfConstant(cell)
                        : fields.get(selected.storedOfCell[cell]).sqlType().orElseThrow())
                .toList();
        return new KeySchema(keys, List.of(), hasKeyPattern ? List.of() : keyTypes, true);
    }

    /** Returns the batch's columns to fill, in the order of {@link #toRead}. */
    public Column[] in(RowBatch batch) {
        return batch.columns(columnOfCell);
    }

    public static LongFunction<String> places(String fileName) {
        return before -> fileName + ", row " + (before + 1);
    }

    public static Message unread(String fileName, String column, Object type) {
        return Message.of(
                "%s: the column %s has the type %s, which is not read. Strings, binary, numbers, booleans, dates, timestamps and a struct's fields, as in a.b, are; cast it to one of those, or pass the query with %s.",
                fileName,
                Printable.quoted(column),
                Printable.cut(Printable.escaped(String.valueOf(type)), 60),
                Setting.SQL);
    }

    /** Returns the error for a library's exception. One that already says what is wrong is returned as it is. */
    public static UserException damaged(String fileName, String format, Exception cause) {
        return cause instanceof UserException own
                ? own
                : new UserException(
                        fileName + ": this " + format
                                + " file is cut, damaged or encrypted. Copy it again, or export its key column.",
                        cause);
    }
}
