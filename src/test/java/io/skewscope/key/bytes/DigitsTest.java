package io.skewscope.key.bytes;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DigitsTest {
    @Test
    void spellsAsJavaDoes() {
        SplittableRandom random = new SplittableRandom(1);
        Stream.of(
                        LongStream.of(Long.MIN_VALUE, Long.MAX_VALUE),
                        LongStream.range(-10_000, 10_000).flatMap(four -> LongStream.of(four, four * 10_001)),
                        LongStream.iterate(1, ten -> 10 * ten)
                                .limit(19)
                                .flatMap(ten -> LongStream.of(ten - 1, ten, -ten)),
                        random.longs(50_000).map(number -> number >> random.nextInt(64)))
                .flatMapToLong(Function.identity())
                .forEach(number -> {
                    byte[] room = new byte[Digits.ROOM];
                    int start = Digits.writeBefore(number, room, room.length);
                    assertThat(new String(room, start, room.length - start, US_ASCII))
                            .isEqualTo(Long.toString(number));
                });
    }
}
