package io.skewscope.report.data;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import io.skewscope.base.text.Labels;
import io.skewscope.key.KeyLabel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Streams JSON, so that a million partitions are never held as a tree. */
final class Json {
    /** Numbers are rounded to this precision to drop floating-point noise, so that an hour is 3600.0. */
    private static final MathContext DIGITS = new MathContext(12);

    private interface Step {
        void run() throws IOException;
    }

    private final JsonGenerator out;

    private Json(JsonGenerator out) {
        this.out = out;
    }

    static void document(Writer writer, Consumer<Json> fields) throws IOException {
        DefaultPrettyPrinter layout = new DefaultPrettyPrinter(Separators.createDefaultInstance()
                .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                .withArrayEmptySeparator(""));
        layout.indentObjectsWith(new DefaultIndenter("  ", "\n"));
        layout.indentArraysWith(new DefaultIndenter("  ", "\n"));
        Json json = new Json(new JsonFactory().createGenerator(writer).setPrettyPrinter(layout));
        try {
            json.braces(() -> fields.accept(json));
        } catch (UncheckedIOException e) {
            throw requireNonNull(e.getCause());
        }
        json.out.writeRaw('\n');
        json.out.flush();
    }

    /** Writes a field whose value is null, text, a number, a boolean, an enum constant or a list of those. */
    Json put(String name, @Nullable Object value) {
        unchecked(() -> out.writeFieldName(name));
        value(value);
        return this;
    }

    /** Writes the fields of a key: its text, and each column's value. */
    Json key(@Nullable KeyLabel key) {
        return put("key", key == null ? null : key.text()).put("columns", key == null ? null : key.columns());
    }

    /** Writes an object that describes the subject, or null if the subject is null. */
    <T> Json object(String name, @Nullable T subject, Consumer<T> fields) {
        if (subject == null) {
            return put(name, null);
        }
        unchecked(() -> out.writeFieldName(name));
        braces(() -> fields.accept(subject));
        return this;
    }

    <T> Json objects(String name, @Nullable List<T> items, Consumer<T> fields) {
        if (items == null) {
            return put(name, null);
        }
        unchecked(() -> out.writeArrayFieldStart(name));
        items.forEach(item -> braces(() -> fields.accept(item)));
        unchecked(out::writeEndArray);
        return this;
    }

    static double tidy(double number) {
        return new BigDecimal(number, DIGITS).doubleValue();
    }

    private void braces(Runnable fields) {
        unchecked(out::writeStartObject);
        fields.run();
        unchecked(out::writeEndObject);
    }

    private void value(@Nullable Object value) {
        if (value instanceof List<?> items) {
            unchecked(out::writeStartArray);
            items.forEach(this::value);
            unchecked(out::writeEndArray);
        } else if (value instanceof Double number) {
            unchecked(() -> out.writeNumber(tidy(number)));
        } else {
            unchecked(() -> out.writeObject(value instanceof Enum<?> constant ? Labels.of(constant) : value));
        }
    }

    private static void unchecked(Step step) {
        try {
            step.run();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
