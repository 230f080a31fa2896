package io.skewscope.cli.option;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.advice.remedy.RemedyKind;
import io.skewscope.base.text.Figures;
import io.skewscope.base.text.Labels;
import io.skewscope.base.text.Printable;
import io.skewscope.base.text.TypedNumbers;
import io.skewscope.base.text.Units;
import io.skewscope.engine.catalog.Engines;
import io.skewscope.engine.remedy.Operation;
import io.skewscope.job.JobSource;
import io.skewscope.key.TypeName;
import io.skewscope.model.ReducePhase;
import io.skewscope.model.load.LoadUnit;
import io.skewscope.model.time.Rate;
import io.skewscope.report.ReportFormat;
import io.skewscope.sandbox.Allowance;
import java.nio.charset.Charset;
import java.util.Iterator;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Converts the values of options. Each error says what a valid value looks like. */
public final class Converters {
    /** This limit keeps the product of any two values finite. */
    private static final double MOST = 1e18;

    private static final double LEAST = 1e-9;

    private Converters() {}

    private static TypeConversionException refusal(String typed, String wanted) {
        return new TypeConversionException(Printable.quoted(typed) + " is not " + wanted + ".");
    }

    private static double within(
            OptionalDouble number, double least, double most, Supplier<TypeConversionException> refusal) {
        return number.stream()
                .filter(value -> value >= least && value <= most)
                .findFirst()
                .orElseThrow(refusal);
    }

    private static long whole(String typed, long least, long most, String what) {
        Supplier<TypeConversionException> refusal =
                () -> refusal(typed, "a number of " + what + " from " + least + " to " + Figures.exact(most));
        double number = within(Units.number(typed), (double) least, (double) most, refusal);
        if (Math.abs(number - Math.rint(number)) > 1e-6 || typed.matches("\\d+\\.\\d{3}")) {
            throw refusal.get();
        }
        return Math.round(number);
    }

    static final class ReducerNumber implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String typed) {
            return (int) whole(typed, 0, ReducePhase.MAX_REDUCERS, "reducers");
        }
    }

    public static final class TaskNumber implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String typed) {
            return (int) whole(typed, 1, ReducePhase.MAX_REDUCERS, "reducers");
        }
    }

    static final class RowNumber implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String typed) {
            return (int) whole(typed, 0, ReducePhase.MAX_REDUCERS, "rows");
        }
    }

    static final class ItemNumber implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String typed) {
            return (int) whole(typed, 1, 1_000_000, "items");
        }
    }

    static final class ByteNumber implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String typed) {
            return (int) whole(typed, 0, Integer.MAX_VALUE, "bytes");
        }
    }

    static final class LargeNumber implements ITypeConverter<Long> {
        @Override
        public Long convert(String typed) {
            return whole(typed.replaceFirst("B$", "G"), 1, TypedNumbers.MAX_WHOLE, "items");
        }
    }

    static final class Factor implements ITypeConverter<Double> {
        @Override
        public Double convert(String typed) {
            return within(
                    Units.number(typed.replaceFirst("x$", "")),
                    1,
                    MOST,
                    () -> refusal(typed, "a ratio of 1 or more, such as 2.5"));
        }
    }

    static final class Chance implements ITypeConverter<Double> {
        @Override
        public Double convert(String typed) {
            return within(
                    TypedNumbers.decimal(typed),
                    LEAST,
                    1,
                    () -> refusal(typed, "a share above 0 and up to 1, such as 0.01"));
        }
    }

    static final class Seconds implements ITypeConverter<Double> {
        @Override
        public Double convert(String typed) {
            return within(Units.seconds(typed), 0, 1e9, () -> refusal(typed, "a time such as 10s, 1.5m or 500ms"));
        }
    }

    public static final class Size implements ITypeConverter<Double> {
        @Override
        public Double convert(String typed) {
            OptionalDouble size = Units.bytes(typed);
            return within(
                    size.isPresent() ? size : TypedNumbers.decimal(typed),
                    1,
                    MOST,
                    () -> refusal(typed, "a size such as 500GB or 2TiB"));
        }
    }

    /** YARN's own setting is a bare number of MiB. */
    static final class Memory implements ITypeConverter<Double> {
        @Override
        public Double convert(String typed) {
            return within(
                    Units.memory(typed, 1 << 20),
                    128 << 20,
                    MOST,
                    () -> refusal(typed, "a worker's memory, such as 96GiB"));
        }
    }

    static final class Share implements ITypeConverter<Double> {
        @Override
        public Double convert(String typed) {
            double whole = typed.endsWith("%") ? 100 : 1;
            OptionalDouble number = TypedNumbers.decimal(typed.replaceFirst(" ?%$", ""));
            return within(number, LEAST, whole, () -> refusal(typed, "a share such as 40%")) / whole;
        }
    }

    public static final class Limit implements ITypeConverter<Double> {
        @Override
        public Double convert(String typed) {
            return typed.matches("0[bB]?|-1") ? -1 : new Size().convert(typed);
        }
    }

    public static final class RatePerTime implements ITypeConverter<Rate> {
        @Override
        public Rate convert(String typed) {
            Supplier<TypeConversionException> refusal =
                    () -> refusal(typed, "a rate such as 1000000/min, 5000/s or 20MB/s");
            int slash = typed.lastIndexOf('/');
            double seconds = within(Units.secondsIn(typed.substring(slash + 1)), LEAST, MOST, refusal);
            String amount = typed.substring(0, Math.max(0, slash));
            OptionalDouble bytes = Units.bytes(amount);
            return new Rate(
                    bytes.isPresent() ? LoadUnit.BYTES : LoadUnit.RECORDS,
                    within(bytes.isPresent() ? bytes : Units.number(amount), LEAST, MOST, refusal) / seconds);
        }
    }

    /**
     * Converts a separator. It accepts {@code \t}, {@code tab}, {@code \x01}, {@code \001} and {@code ^A}, since such
     * characters are hard to type in a shell.
     */
    static final class Separator implements ITypeConverter<String> {
        @Override
        public String convert(String typed) {
            Matcher code = Pattern.compile("\\\\(?:x(\\p{XDigit}{2})|u(\\p{XDigit}{4})|([0-7]{3}))")
                    .matcher(typed);
            if (code.matches()) {
                return Character.toString(
                        code.group(3) != null
                                ? Integer.parseInt(code.group(3), 8)
                                : Integer.parseInt(requireNonNullElse(code.group(1), typed.substring(2)), 16));
            }
            return Map.of(
                            "\\t",
                            "\t",
                            "tab",
                            "\t",
                            "^A",
                            "\1",
                            "space",
                            " ",
                            "comma",
                            ",",
                            "semicolon",
                            ";",
                            "pipe",
                            "|")
                    .getOrDefault(typed, typed);
        }
    }

    static final class Regex implements ITypeConverter<Pattern> {
        @Override
        public Pattern convert(String typed) {
            try {
                return Pattern.compile(typed);
            } catch (PatternSyntaxException e) {
                throw refusal(typed, "a regular expression: " + e.getDescription() + " at index " + e.getIndex());
            }
        }
    }

    static final class Encoding implements ITypeConverter<String> {
        @Override
        public String convert(String typed) {
            try {
                return Charset.forName(typed).name();
            } catch (IllegalArgumentException e) {
                throw refusal(typed, "an encoding that Java knows, such as UTF-8, GBK, UTF-16LE or windows-1252");
            }
        }
    }

    public static final class KeyTypes implements ITypeConverter<TypeName>, Iterable<String> {
        @Override
        public TypeName convert(String typed) {
            return Engines.keyType(TypeName.parse(typed))
                    .orElseThrow(() -> refusal(
                            typed,
                            "a key type with a proven hash, and none is guessed. Use " + String.join(", ", this)
                                    + ", string or bigint"))
                    .typeName();
        }

        @Override
        public Iterator<String> iterator() {
            return Engines.keyTypeLabels().iterator();
        }
    }

    /** Converts a label to an enum constant, and lists the labels for shell completion. */
    abstract static class Choice<E extends Enum<E>> implements ITypeConverter<E>, Iterable<String> {
        private final Class<E> type;

        Choice(Class<E> type) {
            this.type = type;
        }

        @Override
        public E convert(String typed) {
            return Labels.find(type, typed).orElseThrow(() -> refusal(typed, "one of " + String.join(", ", this)));
        }

        @Override
        public Iterator<String> iterator() {
            return Labels.all(type).iterator();
        }
    }

    public static final class Formats extends Choice<ReportFormat> {
        Formats() {
            super(ReportFormat.class);
        }
    }

    public static final class Operations implements ITypeConverter<Operation>, Iterable<String> {
        @Override
        public Operation convert(String typed) {
            return Operation.named().stream()
                    .filter(operation ->
                            operation.label().equalsIgnoreCase(typed.strip().replace('_', '-')))
                    .findFirst()
                    .orElseThrow(() -> refusal(typed, "one of " + String.join(", ", this)));
        }

        @Override
        public Iterator<String> iterator() {
            return Operation.named().stream().map(Operation::label).iterator();
        }
    }

    public static final class Remedies extends Choice<RemedyKind> {
        Remedies() {
            super(RemedyKind.class);
        }
    }

    public static final class CountingEngines extends Choice<JobSource.Counting> {
        CountingEngines() {
            super(JobSource.Counting.class);
        }
    }

    static final class Allowances extends Choice<Allowance> {
        Allowances() {
            super(Allowance.class);
        }
    }

    public static final class Partitioners implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Engines.partitionerLabels().iterator();
        }
    }
}
