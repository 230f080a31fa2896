package io.skewscope.input.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.skewscope.input.text.Chunker;
import io.skewscope.input.text.RewrittenStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.apache.commons.lang3.function.Failable;
import org.jspecify.annotations.Nullable;

/** Rewrites text whose columns are aligned with spaces, so that one space parts its fields. Quoted text is kept. */
final class SingleSpaces extends RewrittenStream {

    private boolean inLine;
    private boolean inField;
    private boolean quoted;

    SingleSpaces(InputStream in) {
        super(in);
    }

    /** Takes and gives one char for each byte. */
    static String in(String text) {
        return new String(
                Failable.get(new SingleSpaces(new ByteArrayInputStream(text.getBytes(ISO_8859_1)))::readAllBytes),
                ISO_8859_1);
    }

    @Override
    protected byte @Nullable [] next() throws IOException {
        byte[] piece = in.readNBytes(Chunker.CHUNK_BYTES);
        byte[] out = new byte[piece.length + 1];
        int length = 0;
        for (byte letter : piece) {
            boolean endsLine = letter == '\n' || letter == '\r';
            if (letter == ' ' && !quoted) {
                inField = false;
                continue;
            }
            if (inLine && !inField && !endsLine) {
                out[length++] = ' ';
            }
            out[length++] = letter;
            quoted = !endsLine && (letter == '"' ? !quoted && !inField : quoted);
            inLine = !endsLine;
            inField = !endsLine;
        }
        return piece.length == 0 ? null : Arrays.copyOf(out, length);
    }
}
