package io.skewscope.input.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class SwarTest {
    @Test
    void findsTheLastQuoteAsStringDoes() {
        SplittableRandom random = new SplittableRandom(1);
        for (int round = 0; round < 2000; round++) {
            byte[] bytes = new byte[random.nextInt(10_000)];
            random.nextBytes(bytes);
            for (int at = random.nextInt(bytes.length + 1); at < bytes.length; at++) {
                bytes[at] = bytes[at] == '"' ? (byte) ('"' | 0x80) : bytes[at];
            }
            int end = random.nextInt(bytes.length + 1);
            assertThat(Swar.last(bytes, end, '"')).isEqualTo(new String(bytes, 0, end, ISO_8859_1).lastIndexOf('"'));
        }
    }
}
