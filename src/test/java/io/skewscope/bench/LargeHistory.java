package io.skewscope.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;

/** Writes a binary history of any size, by repeating one map's and one reducer's events from a real one. */
public final class LargeHistory {
    private LargeHistory() {}

    /** Half of the tasks are maps, and half reducers. */
    public static void write(int tasks, Path file) throws IOException {
        byte[] real = Files.readAllBytes(Path.of("sample-data/orders-skewed.jhist"));
        List<String> header = new String(real, ISO_8859_1).lines().limit(2).toList();
        int bodyStart = header.get(0).length() + header.get(1).length() + 2;
        Schema schema = new Schema.Parser().parse(header.get(1));
        BinaryDecoder in = DecoderFactory.get().binaryDecoder(real, bodyStart, real.length - bodyStart, null);
        GenericDatumWriter<GenericRecord> writer = new GenericDatumWriter<>(schema);
        try (OutputStream stream = Files.newOutputStream(file)) {
            stream.write(real, 0, bodyStart);
            BinaryEncoder out = EncoderFactory.get().binaryEncoder(stream, null);
            while (!in.isEnd()) {
                GenericRecord event = new GenericDatumReader<GenericRecord>(schema).read(null, in);
                GenericRecord body = (GenericRecord) event.get("event");
                int copies = !body.hasField("taskid")
                        ? 1
                        : body.get("taskid").toString().endsWith("_000000") ? tasks / 2 : 0;
                for (int copy = 0; copy < copies; copy++) {
                    renumber(body, copy);
                    writer.write(event, out);
                }
            }
            out.flush();
        }
    }

    private static void renumber(GenericRecord body, int number) {
        for (String field : List.of("taskid", "attemptId", "successfulAttemptId")) {
            if (body.hasField(field)) {
                body.put(
                        field,
                        body.get(field)
                                .toString()
                                .replaceFirst("(?<=_[mr]_)\\d+", String.format(Locale.ROOT, "%06d", number)));
            }
        }
    }
}
