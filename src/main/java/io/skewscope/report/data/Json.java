package io.skewscope.report.data;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import io.skewscope.base.text.Labels;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Streams JSON, so that a million partitions are never held as a tree. */
final class Json {
    /** Numbers are rounded to this precision to drop floating-point noise, so that an hour is 3600.0. */
    private static final MathContext DIGITS = new MathContext(12);

    private Json() {}

    static <T> void write(T subject, Shape<T> shape, Writer writer) throws IOException {
        DefaultPrettyPrinter layout = new DefaultPrettyPrinter(Separators.createDefaultInstance()
                .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                .withArrayEmptySeparator(""));
        layout.indentObjectsWith(new DefaultIndenter("  ", "\n"));
        layout.indentArraysWith(new DefaultIndenter("  ", "\n"));
        JsonGenerator out = new JsonFactory().createGenerator(writer).setPrettyPrinter(layout);
        value(subject, shape, out);
        out.writeRaw('\n');
        out.flush();
    }

    static double tidy(double number) {
        return new BigDecimal(number, DIGITS).doubleValue();
    }

    @SuppressWarnings("unchecked") // Shape's methods pair each value with a shape of its own type.
    private static void value(@Nullable Object value, Object type, JsonGenerator out) throws IOException {
        if (value instanceof List<?> items) {
            out.writeStartArray();
            for (Object item : items) {
                value(item, type, out);
            }
            out.writeEndArray();
        } else if (value != null && type instanceof Shape<?> shape) {
            out.writeStartObject();
            for (Shape.Field<Object> field : ((Shape<Object>) shape).fields) {
                if (field.isPresent() == null || field.isPresent().test(value)) {
                    out.writeFieldName(field.name());
                    value(field.value().apply(value), field.type(), out);
                }
            }
            out.writeEndObject();
        } else if (value instanceof Double number) {
            out.writeNumber(tidy(number));
        } else {
            out.writeObject(value instanceof Enum<?> constant ? Labels.of(constant) : value);
        }
    }
}
