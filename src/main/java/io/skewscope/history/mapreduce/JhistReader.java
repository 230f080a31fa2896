package io.skewscope.history.mapreduce;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.skewscope.base.error.UserException;
import io.skewscope.base.error.Warning;
import io.skewscope.base.io.Content;
import io.skewscope.base.io.Source;
import io.skewscope.history.read.DumpReader;
import io.skewscope.history.read.RunBuilder;
import io.skewscope.history.read.RunCatalog;
import io.skewscope.history.run.DumpForm;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.LineNumberReader;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.InvalidNumberEncodingException;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.Decoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.JsonDecoder;

/**
 * Reads a {@code .jhist} file: a line that names the encoding, a line with its release's Avro schema, and then events.
 */
public final class JhistReader implements DumpReader {
    private static final int MOST_SCHEMAS = 32;
    private static final int HEADER_LINES = 2;

    /**
     * Caches parsed schemas. A cluster's histories share only a few, and Avro keeps its reader for each schema object
     * for as long as the thread lives.
     */
    private final Map<String, Schema> schemas = new ConcurrentHashMap<>();

    private static final Pattern START = Pattern.compile("(Avro-(?:Json|Binary))\\r?\\n(.*)\\r?\\n?");

    @Override
    public boolean read(String head, Content content, RunCatalog catalog) throws IOException {
        Matcher start = START.matcher(head);
        if (!start.lookingAt()) {
            return false;
        }
        Source source = content.source();
        RunBuilder run = new RunBuilder(DumpForm.JHIST, source.name());
        try {
            Schema schema = schema(start.group(2));
            content.stream().skipNBytes(start.end());
            if (start.group(1).equals("Avro-Json")) {
                readLines(content, schema, new JhistEvents(run));
            } else {
                readEvents(
                        new GenericDatumReader<>(schema), new BoundedDecoder(content.stream()), new JhistEvents(run));
            }
        } catch (EOFException
                | AvroRuntimeException
                | IndexOutOfBoundsException
                | UnsupportedOperationException
                | InvalidNumberEncodingException end) {
            // Whole and truncated files both end with an exception. Only the job's final event tells them apart.
        }
        run.cut = run.status == null;
        if (run.id != null && catalog.wantsConfiguration) {
            Optional<Source> configuration = source.sibling(run.id + "_conf.xml");
            if (configuration.isPresent()) {
                catalog.uses.mayRead(configuration.get().name());
                try (Content xml = Content.perhapsCut(configuration.get())) {
                    JobConfReader.read(xml, catalog.configuration(run.id));
                } catch (UserException | IOException e) {
                    run.warnings.add(Warning.of(
                            "%s. Hadoop's default partitioner and Text keys are assumed.", UserException.reason(e)));
                }
            }
        }
        catalog.add(run);
        return true;
    }

    /** Reads events until the decoder throws, which is also how the end of the file shows. */
    private static void readEvents(GenericDatumReader<GenericRecord> events, Decoder decoder, JhistEvents handler)
            throws IOException {
        for (GenericRecord event = null; ; ) {
            event = events.read(event, decoder);
            accept(event, handler);
        }
    }

    /** Reads one event from each line. An unreadable line means that the file was cut, unless more events follow. */
    private static void readLines(Content content, Schema schema, JhistEvents handler) throws IOException {
        GenericDatumReader<GenericRecord> events = new GenericDatumReader<>(schema);
        JsonDecoder decoder = DecoderFactory.get().jsonDecoder(schema, "");
        LineNumberReader lines = new LineNumberReader(new InputStreamReader(content.stream(), UTF_8));
        lines.setLineNumber(HEADER_LINES);
        for (String line; (line = lines.readLine()) != null; ) {
            try {
                if (!line.isBlank() && !line.startsWith("```")) {
                    accept(events.read(null, decoder.configure(line)), handler);
                }
            } catch (IOException | AvroRuntimeException e) {
                int broken = lines.getLineNumber();
                if (lines.lines().anyMatch(later -> later.stripLeading().startsWith("{"))) {
                    throw new UserException(
                            content.place(broken)
                                    + ": this line is not a whole event, and more follow it. Copy the file again.",
                            e);
                }
                return;
            }
        }
    }

    private static void accept(GenericRecord event, JhistEvents handler) {
        handler.accept(String.valueOf(event.get("type")), (GenericRecord) event.get("event"));
    }

    @Override
    public long mostBytes() {
        return 16L << 30;
    }

    private Schema schema(String text) {
        if (schemas.size() > MOST_SCHEMAS) {
            schemas.clear();
        }
        return schemas.computeIfAbsent(
                text, json -> new Schema.Parser().setValidateDefaults(false).parse(json));
    }
}
