package io.skewscope.input.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.skewscope.input.request.TextOptions;
import io.skewscope.input.text.Dialect;
import io.skewscope.input.text.RewrittenStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites text whose quoted fields have an escape character, as Spark writes CSV, to the usual form: {@code "a\"b\\"}
 * becomes {@code "a""b\"}. Outside quotes, and before any other character, the escape is plain text.
 */
public final class EscapedQuotes extends RewrittenStream {
    private static final int PIECE_BYTES = 8 << 10;

    private final int escape;
    private final int quote;
    private final String beforeAField;

    private int previous = '\n';

    private boolean quoted;

    /** Whether the last byte was an escape, which is held back until the next shows what it means. */
    private boolean escaping;

    public EscapedQuotes(InputStream in, TextOptions options) {
        super(in);
        escape = requireNonNullElse(options.escape(), "\\").charAt(0);
        String quotes = requireNonNullElse(options.quote(), "\"");
        quote = quotes.isEmpty() || quotes.charAt(0) == escape ? Dialect.NO_QUOTE : quotes.charAt(0);
        String delimiter = options.delimiter();
        beforeAField = "\r\n" + quotes
                + (delimiter == null
                        ? ",;|\t"
                        : StringUtils.right(new String(delimiter.getBytes(UTF_8), ISO_8859_1), 1));
    }

    @Override
    protected byte @Nullable [] next() throws IOException {
        byte[] piece = in.readNBytes(PIECE_BYTES);
        byte[] out = new byte[piece.length + 1];
        int length = 0;
        for (byte unit : piece) {
            int letter = unit & 0xff;
            if (escaping) {
                escaping = false;
                if (letter != escape) {
                    out[length++] = (byte) (letter == quote ? quote : escape);
                }
                previous = letter;
            } else if (letter == quote) {
                // A doubled quote closes the field and reopens it. Consecutive stray quotes open nothing.
                boolean closes = quoted;
                quoted = !closes && beforeAField.indexOf(previous) >= 0;
                previous = closes ? quote : 0;
            } else {
                escaping = quoted && letter == escape;
                previous = letter;
            }
            if (!escaping) {
                out[length++] = unit;
            }
        }
        if (piece.length == 0 && escaping) {
            escaping = false;
            out[length++] = (byte) escape;
        }
        return piece.length + length == 0 ? null : Arrays.copyOf(out, length);
    }
}
