package io.skewscope;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.csv.CSVFormat;
import org.junit.jupiter.api.io.TempDir;

/** A test that writes its inputs into a folder of its own. */
public abstract class InFolder {
    @TempDir
    protected Path folder;

    protected Path write(String name, String text) {
        return write(name, text.getBytes(UTF_8));
    }

    protected Path write(String name, byte[] bytes) {
        try {
            Files.createDirectories(folder.resolve(name).getParent());
            return Files.write(folder.resolve(name), bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The input arguments for keys with that many records each. */
    protected List<Object> counted(Map<?, ? extends Number> counts) {
        StringBuilder csv = new StringBuilder("key,n\n");
        counts.forEach((key, records) ->
                csv.append(CSVFormat.RFC4180.format(key, records)).append('\n'));
        return List.of(
                write("counts-" + Integer.toHexString(csv.toString().hashCode()) + ".csv", csv.toString()),
                "-k",
                "key",
                "--count",
                "n");
    }

    protected static Map<Object, Long> keys(int count, IntFunction<Object> key, long recordsEach) {
        return IntStream.range(0, count)
                .boxed()
                .collect(Collectors.toMap(key::apply, any -> recordsEach, Long::sum, LinkedHashMap::new));
    }

    /** 1,000 cities of 40,000 records, and one key of 60M. */
    protected List<Object> citiesWithHot(String hot) {
        Map<Object, Long> counts = keys(1000, city -> "city" + city, 40_000);
        counts.put(hot, 60_000_000L);
        return counted(counts);
    }

    protected static byte[] gzip(byte[] bytes) {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return packed.toByteArray();
    }
}
