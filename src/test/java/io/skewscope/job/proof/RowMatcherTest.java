package io.skewscope.job.proof;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RowMatcherTest {
    private static List<String> rows(String lines) {
        return Arrays.stream(lines.split(";", -1))
                .map(line -> new RowText().withNumbers(line).spelled())
                .toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a 0.3;b 1.5                         | b 1.5;a 0.30000000000000004             | true
            a -7196399.999991;a 2.0             | a 2.0;a -7196400.0                      | true
            0.3 5.0;0.30000000000000004 7.0     | 0.30000000000000004 5.0;0.3 7.0         | true
            a 1.0E8                             | a 1.00000003E8                          | false
            a 1.0E13                            | a 1.0000000000003E13                    | false
            a 123456789.12                      | a 123456789.13                          | false
            a 1234567890123456789.12            | a 1234567890123456789.13                | false
            a 0.3                               | b 0.3                                   | false
            a 0.3;a 0.3                         | a 0.30000000000000004                   | false
            a 0.0                               | a 1.2345678901234E-20                   | false
            """)
    void onlyRoundingIsForgiven(String own, String others, boolean same) {
        assertThat(RowMatcher.areSame(rows(own), rows(others))).isEqualTo(same);
        assertThat(RowMatcher.areSame(rows(others), rows(own))).isEqualTo(same);
    }

    @Test
    void sumsInAnyOrderMatchUntilOneLosesATerm() {
        Random random = new Random(1);
        List<String> forward = new ArrayList<>();
        List<String> backward = new ArrayList<>();
        for (int row = 0; row < 2000; row++) {
            double[] terms = random.ints(200, 1, 100_000)
                    .mapToDouble(cents -> cents / 100.0)
                    .toArray();
            forward.add(new RowText()
                    .number(Arrays.stream(terms).reduce(0, Double::sum))
                    .spelled());
            ArrayUtils.reverse(terms);
            backward.add(new RowText()
                    .number(Arrays.stream(terms).reduce(0, Double::sum))
                    .spelled());
        }
        assertThat(forward).isNotEqualTo(backward);
        assertThat(RowMatcher.areSame(forward, backward)).isTrue();
        backward.set(
                7,
                new RowText()
                        .number(Double.parseDouble(RowText.shown(backward.get(7))) - 0.01)
                        .spelled());
        assertThat(RowMatcher.areSame(forward, backward)).isFalse();
    }
}
