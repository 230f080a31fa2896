package io.skewscope.input.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.skewscope.input.request.TextOptions;
import io.skewscope.input.text.Dialect;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.lang3.StringUtils;

/**
 * Rewrites text whose quoted fields have an escape character, as Spark writes CSV, to the usual form: {@code "a\"b\\"}
 * becomes {@code "a""b\"}. Outside quotes, and before any other character, the escape is plain text.
 */
public final class EscapedQuotes extends InputStream {
    private final InputStream in;
    private final int escape;
    private final int quote;
    private final String beforeAField;
    private final byte[] buffer = new byte[1 << 13];
    private int at;
    private int end;
    private int previous = '\n';
    private int waiting = -1;
    private boolean quoted;

    public EscapedQuotes(InputStream in, TextOptions options) {
        this.in = in;
        escape = requireNonNullElse(options.escape(), "\\").charAt(0);
        String quotes = requireNonNullElse(options.quote(), "\"");
        quote = quotes.isEmpty() || quotes.charAt(0) == escape ? Dialect.NO_QUOTE : quotes.charAt(0);
        String delimiter = options.delimiter();
        beforeAField = "\r\n" + quotes
                + (delimiter == null
                        ? ",;|\t"
                        : StringUtils.right(new String(delimiter.getBytes(UTF_8), ISO_8859_1), 1));
    }

    private int peek() throws IOException {
        if (at == end) {
            at = 0;
            end = in.readNBytes(buffer, 0, buffer.length);
        }
        return at == end ? -1 : buffer[at] & 0xff;
    }

    @Override
    public int read() throws IOException {
        int letter = waiting;
        waiting = -1;
        if (letter >= 0 || (letter = peek()) < 0) {
            return letter;
        }
        at++;
        if (quoted && letter == escape && (peek() == quote || peek() == escape)) {
            letter = peek();
            at++;
            waiting = letter == quote ? quote : -1;
        } else if (letter == quote) {
            // A doubled quote closes the field and reopens it. Consecutive stray quotes open nothing.
            boolean closes = quoted;
            quoted = !closes && beforeAField.indexOf(previous) >= 0;
            previous = closes ? quote : 0;
            return letter;
        }
        previous = letter;
        return letter;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        for (int filled = 0; filled < length; filled++) {
            int letter = read();
            if (letter < 0) {
                return filled == 0 ? -1 : filled;
            }
            into[offset + filled] = (byte) letter;
        }
        return length;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
