package io.skewscope.input.json;

import static java.util.Objects.requireNonNull;

import io.skewscope.input.batch.Column;
import io.skewscope.input.batch.RowBatch;
import io.skewscope.input.row.RowMapper;
import io.skewscope.input.text.LineTable;
import io.skewscope.input.text.Swar;
import io.skewscope.key.Numbers;
import io.skewscope.key.SeenTypes;
import java.util.stream.IntStream;

/**
 * Fills a batch from JSON Lines. It checks a line's whole syntax in its bytes, and neither decodes nor allocates. A line
 * with anything doubtful, such as an escape in a key or a name in another case, is left to Jackson. Property tests
 * check that both give the same results.
 * In the benchmark, counting with it is 1.3 times as fast as only reading with Jackson.
 *
 * <p>Each parsing method takes the offset where a value starts, and returns where it ends or {@link #DOUBT}.
 */
final class JsonScanner implements LineTable.Shortcut {
    static final int MOST_COLUMNS = 30;

    private static final int DOUBT = JsonScalars.DOUBT;
    private static final int MOST_DEPTH = 64;
    private static final int MOST_NAME_BYTES = 1000;

    private final byte[] bytes;
    private final JsonScalars scalars;
    private final LineShape shape;
    private final RowMapper mapper;
    private final byte[][] paths;

    private final RowBatch batch;
    private final Column[] cells;
    private final int allColumns;
    private final Runnable onFirstLine;

    // These fields describe the current line.
    private final int[] kinds;
    private int found;

    private boolean tookAny;

    /**
     * Creates a scanner for ASCII paths with dots between their names. It runs {@code onFirstLine} the first time that
     * it finds all the paths in one line.
     */
    JsonScanner(byte[] bytes, RowMapper mapper, byte[][] paths, int[] columnOfCell, Runnable onFirstLine) {
        this.bytes = bytes;
        scalars = new JsonScalars(bytes);
        shape = new LineShape(bytes);
        this.mapper = mapper;
        this.paths = paths;

        this.onFirstLine = onFirstLine;
        batch = mapper.batch;
        batch.columnsIn(bytes, columnOfCell);
        cells = batch.cells;
        allColumns = IntStream.range(0, paths.length)
                .filter(cell -> columnOfCell[cell] >= 0)
                .map(cell -> 1 << cell)
                .sum();
        kinds = new int[paths.length];
    }

    @Override
    public int take(int start, long line) {
        int end = matchPreviousShape(start);
        if (end == DOUBT) {
            end = parseFully(start);
        }
        if (end == DOUBT || (bytes[end] != '\n' && bytes[end] != '\r')) {
            return DOUBT;
        }
        if (!tookAny) {
            tookAny = true;
            onFirstLine.run();
        }
        for (int cell = 0; cell < mapper.seenTypes.length; cell++) {
            mapper.seenTypes[cell] |= kinds[cell];
        }
        if (batch.addText(start, end - start, line) == RowBatch.CAPACITY - 1) {
            batch.flush();
        }
        return end;
    }

    @Override
    public void flush() {
        batch.flush();
    }

    @SuppressWarnings("ReferenceEquality") // Gaps are nodes of a linked list, and are compared by identity.
    private int matchPreviousShape(int start) {
        LineShape.Gap last = shape.last;
        if (last == null) {
            return DOUBT;
        }

        int at = start;
        for (LineShape.Gap gap = shape.first; ; gap = requireNonNull(gap.next)) {
            int from = gap.after(bytes, at);
            if (from == DOUBT || gap == last) {
                return from;
            }
            at = value(from, 0);
            if (at == DOUBT || (gap.cell >= 0 && !select(from, at, gap.cell))) {
                return DOUBT;
            }
        }
    }

    private int parseFully(int start) {
        found = 0;

        shape.startModel(start);
        int end = bytes[start] == '{' ? object(start, allColumns, 0, 0) : DOUBT;
        if (end == DOUBT || found != allColumns) {
            return DOUBT;
        }
        end = afterSpaces(end);
        shape.endModel(end);
        return end;
    }

    /**
     * Scans an object. The {@code columns} have a bit for each path that leads into it, and {@code behind} is the
     * number of bytes of those paths already matched.
     */
    private int object(int from, int columns, int behind, int depth) {
        int at = afterSpaces(from + 1);
        if (bytes[at] == '}') {
            return at + 1;
        }
        while (bytes[at] == '"') {
            int name = at + 1;
            int nameEnd = Swar.nextInJsonString(bytes, name);
            if (bytes[nameEnd] != '"' || nameEnd - name > MOST_NAME_BYTES) {
                return DOUBT;
            }
            at = afterSpaces(nameEnd + 1);
            if (bytes[at] != ':') {
                return DOUBT;
            }
            int named = named(name, nameEnd - name, columns, behind);
            at = afterSpaces(at + 1);
            at = named == 0
                    ? skipped(at, columns, depth)
                    : named == DOUBT ? DOUBT : selected(at, named, behind + nameEnd - name, depth);
            if (at == DOUBT) {
                return DOUBT;
            }
            at = afterSpaces(at);
            if (bytes[at] != ',') {
                return bytes[at] == '}' ? at + 1 : DOUBT;
            }
            at = afterSpaces(at + 1);
        }
        return DOUBT;
    }

    /** Returns the bits of the columns whose paths continue with this name, or {@link #DOUBT}. */
    private int named(int name, int length, int columns, int behind) {
        if (columns != 0 && (length == 0 || bytes[name] == ' ' || bytes[name + length - 1] == ' ')) {
            return DOUBT;
        }
        int named = 0;
        for (int rest = columns; rest != 0; rest &= rest - 1) {
            byte[] path = paths[Integer.numberOfTrailingZeros(rest)];
            int end = behind + length;
            if (end > path.length || (end < path.length && path[end] != '.')) {
                continue;
            }
            int differences = 0;
            for (int at = 0; at < length; at++) {
                differences |= bytes[name + at] ^ path[behind + at];
            }
            // Bit 0x20 is the only difference between a letter's two cases.
            if (differences == 0x20) {
                return DOUBT;
            }
            named |= differences == 0 ? rest & -rest : 0;
        }
        return named;
    }

    private int skipped(int from, int columns, int depth) {
        int end = value(from, depth);
        if (columns != 0) {
            shape.note(from, end, -1);
        }
        return end;
    }

    private int selected(int from, int columns, int behind, int depth) {
        int cell = Integer.numberOfTrailingZeros(columns);
        if (paths[cell].length > behind) {
            return bytes[from] == '{' && depth < MOST_DEPTH && allGoOn(columns, behind)
                    ? object(from, columns, behind + 1, depth + 1)
                    : DOUBT;
        }
        int end = Integer.bitCount(columns) > 1 ? DOUBT : value(from, depth);
        found |= columns;
        shape.note(from, end, cell);
        return end != DOUBT && select(from, end, cell) ? end : DOUBT;
    }

    /** Stores the value just scanned as the given cell. Returns false if the raw bytes cannot serve as its text. */
    private boolean select(int from, int end, int cell) {
        byte first = bytes[from];
        boolean isText = first == '"';
        boolean isNumber = !isText && first <= '9';
        if (first == '{'
                || first == '['
                || (scalars.lastEscape > from && scalars.lastEscape < end)
                || (isNumber && scalars.isWhole && end - from > Numbers.SAFE_LONG_DIGITS)) {
            return false;
        }
        int quotes = isText ? 1 : 0;
        cells[cell].offsets[batch.size] = from + quotes;
        cells[cell].lengths[batch.size] = first == 'n' ? Column.NULL : end - from - 2 * quotes;
        kinds[cell] = first == 'n'
                ? 0
                : (isText
                                ? SeenTypes.Kind.TEXT
                                : !isNumber
                                        ? SeenTypes.Kind.TRUTH
                                        : scalars.isWhole ? SeenTypes.Kind.WHOLE : SeenTypes.Kind.FRACTION)
                        .bit();
        return true;
    }

    private boolean allGoOn(int columns, int behind) {
        for (int rest = columns; rest != 0; rest &= rest - 1) {
            if (paths[Integer.numberOfTrailingZeros(rest)].length == behind) {
                return false;
            }
        }
        return true;
    }

    private int value(int from, int depth) {
        int end = scalars.end(from);
        return end != DOUBT || depth >= MOST_DEPTH ? end : nested(from, depth + 1);
    }

    private int nested(int from, int depth) {
        return bytes[from] == '{' ? object(from, 0, 0, depth) : bytes[from] == '[' ? array(from, depth) : DOUBT;
    }

    private int array(int from, int depth) {
        int at = afterSpaces(from + 1);
        if (bytes[at] == ']') {
            return at + 1;
        }
        for (at = value(at, depth); at != DOUBT; at = value(afterSpaces(at + 1), depth)) {
            at = afterSpaces(at);
            if (bytes[at] != ',') {
                return bytes[at] == ']' ? at + 1 : DOUBT;
            }
        }
        return DOUBT;
    }

    private int afterSpaces(int from) {
        int at = from;
        while (bytes[at] == ' ') {
            at++;
        }
        return at;
    }
}
