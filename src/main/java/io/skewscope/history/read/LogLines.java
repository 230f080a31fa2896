package io.skewscope.history.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.skewscope.base.error.UserException;
import io.skewscope.base.io.Content;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ArrayUtils;

/** Reads a log's lines, cutting each at a length that no counter needs, so that an endless line costs no memory. */
public final class LogLines {
    private static final Pattern TIMESTAMP =
            Pattern.compile("(\\d{2}|\\d{4})[-/](\\d\\d)[-/](\\d\\d)[ T](\\d\\d):(\\d\\d):(\\d\\d)(?:[,.](\\d{3}))?");
    public static final int MOST_CHARS = 4096;
    private static final long MOST_UNBROKEN = 64L << 20;

    private LogLines() {}

    public static void forEach(Content content, Consumer<String> action) throws IOException {
        forEach(content, MOST_CHARS, action);
    }

    public static void forEach(Content content, int mostChars, Consumer<String> action) throws IOException {
        Reader in = new InputStreamReader(content.stream(), UTF_8);
        StringBuilder line = new StringBuilder();
        char[] buffer = new char[1 << 16];
        long unbroken = 0;
        for (int read = in.read(buffer); read >= 0; read = in.read(buffer)) {
            unbroken = ArrayUtils.contains(Arrays.copyOf(buffer, read), '\n')
                            || ArrayUtils.contains(Arrays.copyOf(buffer, read), '\r')
                    ? 0
                    : unbroken + read;
            if (unbroken > MOST_UNBROKEN) {
                throw new UserException(content.source().name()
                        + ": a line is longer than the limit of 64 MiB, so this is no job's log. Check the path.");
            }
            for (int at = 0; at < read; at++) {
                if (buffer[at] == '\n' || buffer[at] == '\r') {
                    action.accept(line.toString());
                    line.setLength(0);
                } else if (line.length() < mostChars) {
                    line.append(buffer[at] == '\u00a0' ? ' ' : buffer[at]);
                }
            }
        }
        action.accept(line.toString());
    }

    /**
     * Returns the line's last timestamp, or -1 if it has none. The last is the logger's; earlier ones are wrappers'.
     */
    public static double millis(String line) {
        return TIMESTAMP
                .matcher(line)
                .results()
                .reduce((outer, inner) -> inner)
                .map(stamp -> {
                    int[] part = IntStream.rangeClosed(1, 7)
                            .map(group -> stamp.group(group) == null ? 0 : Integer.parseInt(stamp.group(group)))
                            .toArray();
                    long day = LocalDate.of(part[0] < 100 ? 2000 + part[0] : part[0], 1, 1)
                            .plusMonths(part[1] - 1L)
                            .plusDays(part[2] - 1L)
                            .toEpochDay();
                    return 1000.0 * (((day * 24 + part[3]) * 60 + part[4]) * 60 + part[5]) + part[6];
                })
                .orElse(-1.0);
    }
}
