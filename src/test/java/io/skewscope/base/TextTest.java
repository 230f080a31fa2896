package io.skewscope.base;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewscope.Run;
import io.skewscope.base.text.Figures;
import io.skewscope.base.text.Printable;
import io.skewscope.base.text.Shell;
import io.skewscope.base.text.TypedNumbers;
import io.skewscope.base.text.Units;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TextTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "12511|12511",
                "12,511|12511",
                "12 511|12511",
                "12.511|12511",
                "1.234.000|1234000",
                "12511.0|12511",
                "1.2511E4|12511",
                "12511,00|12511",
                "12,51,100|1251100",
                "12.000|",
                "12.5|",
                "-3|",
                "1,23|",
                "1e99|"
            })
    void readsCountsAndGuessesNone(String typed, Long expected) {
        assertThat(TypedNumbers.whole(typed))
                .isEqualTo(expected == null ? OptionalLong.empty() : OptionalLong.of(expected));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"10|10", "1.5m|90", "1mins, 30sec|90", "0:01:30|90", "500ms|0.5", "2h|7200"})
    void readsTimes(String typed, double seconds) {
        assertThat(Units.seconds(typed)).hasValue(seconds);
    }

    @Test
    void sizesAreDecimalOrBinaryByTheirUnit() {
        assertThat(Units.bytes("20MB")).hasValue(20e6);
        assertThat(Units.bytes("2 GiB")).hasValue(2.0 * (1 << 30));
    }

    @Test
    void roundingNeverReachesNoneOrAll() {
        assertThat(Figures.percent(0.99999)).isEqualTo(">99.9%");
        assertThat(Figures.percent(0.00001)).isEqualTo("<0.1%");
        assertThat(Figures.count(999_999_999)).isEqualTo("1 billion");
    }

    @Test
    void usersTextCannotSteerATerminal() {
        assertThat(Printable.escaped("a\033[2J\n\u202eb\u009b")).isEqualTo("a\\x1b[2J\\n\\u202eb\\u009b");
        assertThat(Printable.width(Printable.quoted("研".repeat(50), 21))).isEqualTo(21);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a b", "it's", "$(date) `x` \\", "line\nbreak", "\033[0m'", "*", "~", "a;b"})
    void aShellReadsBackTheWord(String word) throws Exception {
        assertThat(Run.process(new ProcessBuilder("bash", "-c", "printf '[%s]' " + Shell.word(word)))
                        .out())
                .isEqualTo("[" + word + "]");
    }
}
