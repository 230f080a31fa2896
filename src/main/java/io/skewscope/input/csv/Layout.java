package io.skewscope.input.csv;

import io.skewscope.input.text.Dialect;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Where a delimited file's rows start and how they are split.
 *
 * @param names the header's, or positions where there is none
 * @param header the header as it is stored, one char for each byte, without its line end; empty where there is none
 * @param bodyOffset the bytes before the first row
 * @param above the rows above the header, which are taken for a title
 * @param sample the first rows of the body
 */
public record Layout(
        Dialect dialect,
        List<String> names,
        String header,
        int bodyOffset,
        long bodyLine,
        List<List<String>> above,
        List<List<String>> sample) {
    /** The fields that a whole row has. Some programs end each row with a delimiter and not the header, or the reverse. */
    int width() {
        int usual = usualWidth(sample).orElse(names.size());
        int shared = Math.min(usual, names.size());
        boolean restIsBlank = Stream.concat(Stream.of(names), sample.stream().filter(row -> row.size() == usual))
                .allMatch(row -> row.stream().skip(shared).allMatch(String::isBlank));
        return restIsBlank ? usual : names.size();
    }

    /** Whether the rows have no header and no usual number of fields, as a job's lists of values don't. */
    boolean isFreeForm() {
        return header.isEmpty() && usualWidth(sample).isEmpty();
    }

    /** That of more than half of the rows. */
    private static Optional<Integer> usualWidth(List<List<String>> rows) {
        return rows.stream().collect(Collectors.groupingBy(List::size, Collectors.counting())).entrySet().stream()
                .filter(width -> 2 * width.getValue() > rows.size())
                .map(Map.Entry::getKey)
                .findFirst();
    }
}
