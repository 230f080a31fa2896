package io.skewscope.key.bytes;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.SplittableRandom;
import org.apache.hadoop.io.WritableComparator;
import org.junit.jupiter.api.Test;

class PolynomialTest {
    @Test
    void hashesAsHadoopDoes() {
        SplittableRandom random = new SplittableRandom(1);
        for (int round = 0; round < 20_000; round++) {
            byte[] bytes = new byte[random.nextInt(50)];
            random.nextBytes(bytes);
            if (round % 10 == 0) {
                Arrays.fill(bytes, round % 20 == 0 ? Byte.MIN_VALUE : Byte.MAX_VALUE);
            }
            int offset = random.nextInt(bytes.length + 1);
            int length = random.nextInt(bytes.length - offset + 1);
            assertThat(Polynomial.of(1, bytes, offset, length))
                    .isEqualTo(WritableComparator.hashBytes(bytes, offset, length));
        }
    }
}
