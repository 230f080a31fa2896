package io.skewscope.input;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewscope.InFolder;
import io.skewscope.Run;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A total is known by arithmetic, whatever it is called and wherever it stands. */
class TotalRowsTest extends InFolder {
    private List<Object> analyze(String lines, String keys, Object... options) {
        return List.of(
                "analyze", write("a.csv", lines.replace('/', '\n')), keys.split(" "), "--count", "n", "-r", 2, options);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            k,n/a,25/b,30/c,50/Итого,105                                | -k k      | 5 | 105 | 210
            k,n/a,25/Yhteensä,105/b,30/c,50                             | -k k      | 3 | 105 | 210
            k,n/T,105/a,25/b,30/c,50/T,105                             | -k k      | 2 | 105 | 315
            r,c,n/E,a,1/E,b,2/E,x,3/W,c,4/W,x,4                         | -k r      | 4 | 7   | 14
            r,c,n/E,a,5/E,b,5/E,,10/W,c,4/W,,4/,,14                     | -k c      | 4 | 14  | 42
            k,n/E,3/a,1/b,2/W,4/c,4/Gesamt,7                            | -k k      | 2 | 7   | 21
            r,c,n/,,9/W,c,4/E,,5/E,a,2/W,,4/E,b,3                       | -k r -k c | 2 | 9   | 27
            k,n/a,1/b,2/S,3/c,6/S,6/SS,9/d,1/e,7/S,8/SS,8/SSS,17        | -k k      | 4 | 17  | 68
            """)
    void aSumOfOtherRowsStopsAndCanBeSkippedOrKept(String lines, String keys, int line, int without, int with) {
        assertThat(Run.refusal(analyze(lines, keys)))
                .contains("a.csv:" + line + ":", "--keep-totals", "--skip-bad-rows");
        assertThat(Run.report(analyze(lines, keys, "--skip-bad-rows"))
                        .get("totalRecords")
                        .asInt())
                .isEqualTo(without);
        assertThat(Run.report(analyze(lines, keys, "--keep-totals"))
                        .get("totalRecords")
                        .asInt())
                .isEqualTo(with);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            k,n/Total,5200/Shell,2400/Esso,1500/Aral,500 | 9600
            k,n/Abba,1/Aces,1/All Stars,2/Queen,500      | 504
            k,n/a,5/b,5/c,7/d,7                          | 24
            k,n/x,50/y,30/a,5/b,5/c,5/d,5/e,5/f,5/g,5/h,5 | 120
            k,n/a,1/b,2/c,3                              | 6
            k,n/a,5/b,5                                  | 10
            k,n/hot,20/a,10/b,10/c,10/d,10/e,10/f,10     | 80
            """)
    void aLabelOrACoincidenceMakesNoTotal(String lines, int records) {
        assertThat(Run.report(analyze(lines, "-k k")).get("totalRecords").asInt())
                .isEqualTo(records);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 120_000, 200_000})
    void aGrandTotalIsFoundAnywhereInALongFile(int place) {
        List<String> rows =
                IntStream.range(0, 200_000).mapToObj(row -> "k" + row + ",3").collect(Collectors.toList());
        rows.add(place, "Σ,600000");

        assertThat(Run.refusal(analyze("k,n/" + String.join("/", rows), "-k k")))
                .contains("a.csv:" + (place + 2) + ":");
    }

    @Test
    void subtotalsThatCannotBeToldApartStop() {
        String shuffled = "r,c,n/W,c,4/,,9/E,,5/E,a,2/W,,4/E,b,3";

        assertThat(Run.refusal(analyze(shuffled, "-k r", "--skip-bad-rows")))
                .contains("a.csv:3", "some are subtotals", "--keep-totals");
    }

    @Test
    void nullsThatExceedAllPlainRowsAreNoRollup() {
        assertThat(Run.report(analyze("r,c,n/E,a,1/E,b,2/,a,3/,b,4/E,,5/,,6", "-k r -k c"))
                        .get("totalRecords")
                        .asInt())
                .isEqualTo(21);
    }
}
