package io.skewscope.input;

import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.text.Printable;
import io.skewscope.input.csv.DelimitedTable;
import io.skewscope.input.csv.LayoutFinder;
import io.skewscope.input.json.JsonFields;
import io.skewscope.input.json.JsonLinesTable;
import io.skewscope.input.request.Columns;
import io.skewscope.input.request.Guess;
import io.skewscope.input.row.Table;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;

/** The columns of all the files of an input, before any is chosen as the key. */
public final class ColumnListing {
    /** What selects each column, with why it can't be a key if it can't. */
    private final Map<String, Optional<Message>> columns = new LinkedHashMap<>();

    private final JsonFields fields = new JsonFields();
    private final Set<String> jsonFolders = new LinkedHashSet<>();
    private final List<Guess> guesses = new ArrayList<>();
    private String firstFile = "";
    private List<String> firstNames = List.of();
    private boolean mayBeAbsent;

    void add(Table table, String fileName) {
        guesses.addAll(table.guesses());
        firstFile = firstFile.isEmpty() ? fileName : firstFile;
        if (table instanceof JsonLinesTable json) {
            mayBeAbsent = true;
            fields.add(json.head());
            if (json.head().length() == LayoutFinder.HEAD_BYTES) {
                guesses.add(Guess.note(Message.of(
                        "The fields are those in a file's first MiB; name any other with %s.", Setting.KEY)));
            }
            jsonFolders.addAll(json.folders().after(List.of()));
            return;
        }
        mayBeAbsent |= table instanceof DelimitedTable rows && rows.isFreeForm();
        List<String> own = new Columns(table.columns()).selectors();
        if (firstNames.isEmpty()) {
            firstNames = own;
        } else if (own.equals(firstNames)) {
            return;
        }
        long shared = own.stream().filter(new Columns(firstNames)::hasName).count();
        if (2 * shared < Math.min(own.size(), firstNames.size())) {
            throw new UserException(
                    "%s has the columns %s, but %s has %s. Pass the files of one table; if they have no header, pass %s.",
                    fileName,
                    Printable.list(table.columns()),
                    firstFile,
                    Printable.list(firstNames),
                    Setting.NO_HEADER);
        }
        mayBeAbsent |= shared < Math.max(own.size(), firstNames.size());
        int stored = table.selected().map(selected -> selected.stored().size()).orElse(0);
        Columns known = new Columns(List.copyOf(columns.keySet()));
        for (int at = 0; at < own.size(); at++) {
            if (!known.hasName(own.get(at))) {
                columns.put(own.get(at), at < stored ? table.unread(at) : Optional.empty());
            }
        }
    }

    /** Returns what selects each column, with why it can't be a key if it can't. A struct is there as its fields. */
    public Map<String, Optional<Message>> columns() {
        Map<String, Optional<Message>> all = new LinkedHashMap<>(columns);
        fields.byName()
                .forEach((name, field) -> all.putIfAbsent(
                        name,
                        field.isNested()
                                ? Optional.of(Message.of(
                                        "%s: the field %s is a list or an empty object in every row. Pass a query with %s to take a key from it.",
                                        firstFile, Printable.quoted(name), Setting.SQL))
                                : Optional.empty()));
        jsonFolders.forEach(name -> all.putIfAbsent(name, Optional.empty()));
        Set<String> structs = all.keySet().stream()
                .filter(name -> name.contains("."))
                .map(name -> StringUtils.substringBeforeLast(name, "."))
                .collect(Collectors.toSet());
        all.entrySet().removeIf(column -> column.getValue().isPresent() && structs.contains(column.getKey()));
        return all;
    }

    /** Returns whether a row or a file may lack a column. */
    public boolean mayBeAbsent() {
        return mayBeAbsent;
    }

    public List<Guess> guesses() {
        return guesses;
    }
}
