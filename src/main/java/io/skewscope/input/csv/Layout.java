package io.skewscope.input.csv;

import io.skewscope.input.request.Guess;
import io.skewscope.input.text.Dialect;
import java.util.List;
import java.util.stream.Stream;

/**
 * Describes where a delimited file's rows start and how they are split.
 *
 * @param names the column names from the header, or the positions if there is no header
 * @param header the stored header, with one char for each byte and no line end; empty if there is none
 * @param sample the first rows of the body
 */
public record Layout(
        Dialect dialect, List<String> names, String header, Body body, List<List<String>> sample, List<Guess> guesses) {
    /**
     * Where the rows start.
     *
     * @param offset the number of bytes before the first row
     * @param titleRows the rows before it that are neither empty nor the header
     */
    public record Body(int offset, long line, long headerLine, int titleRows) {}

    Layout with(Guess guess) {
        return new Layout(
                dialect,
                names,
                header,
                body,
                sample,
                Stream.concat(guesses.stream(), Stream.of(guess)).toList());
    }

    /**
     * Returns the number of fields in a complete row. Some programs end each row with a delimiter but not the header,
     * or the reverse.
     */
    int width() {
        Reading.Width width = Reading.Width.of(sample);
        return width.share() > 0.5 && Reading.restIsBlank(names, sample, width.usual()) ? width.usual() : names.size();
    }

    /** Returns whether the rows have no header and no usual number of fields, as when a job writes lists of values. */
    boolean isFreeForm() {
        return header.isEmpty() && Reading.Width.of(sample).share() <= 0.5;
    }
}
