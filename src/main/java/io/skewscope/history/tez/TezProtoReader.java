package io.skewscope.history.tez;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnknownFieldSet;
import io.skewscope.base.error.UserException;
import io.skewscope.base.io.Content;
import io.skewscope.history.read.DumpReader;
import io.skewscope.history.read.JsonStreams;
import io.skewscope.history.read.RunCatalog;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.InflaterInputStream;
import java.util.zip.ZipException;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.StringUtils;

/**
 * Reads the protobuf logger's history, a SequenceFile whose values are each one deflated {@code HistoryEventProto}. The
 * file is parsed as a stream, since Hadoop's reader must seek and needs Tez's classes.
 */
public final class TezProtoReader implements DumpReader {
    private static final int MOST_RECORD_BYTES = 64 << 20;
    private static final int SYNC_BYTES = 16;

    // These are the field numbers of HistoryEventProto.
    private static final int EVENT_TYPE = 1;
    private static final int EVENT_TIME = 2;
    private static final List<Integer> IDS_NARROWEST_FIRST = List.of(9, 8, 7, 6);
    private static final int EVENT_DATA = 10;

    @Override
    public boolean read(String head, Content content, RunCatalog catalog) throws IOException {
        if (!head.startsWith("SEQ\6") || !StringUtils.left(head, 200).contains("ProtoMessageWritable")) {
            return false;
        }
        DataInputStream in = new DataInputStream(new BufferedInputStream(content.stream()));
        boolean compressed = header(in, content.source().name());
        try {
            while (true) {
                int length = in.readInt();
                if (length == -1) {
                    in.skipNBytes(SYNC_BYTES);
                    continue;
                }
                if (length < 0 || length > MOST_RECORD_BYTES || in.readInt() != 0) {
                    return true;
                }
                InputStream value = new ByteArrayInputStream(IOUtils.toByteArray(in, length, 1 << 16));
                try (InputStream message = compressed ? new InflaterInputStream(value) : value) {
                    TezDag.add(
                            record(UnknownFieldSet.parseFrom(
                                    CodedInputStream.newInstance(message.readNBytes(MOST_RECORD_BYTES))
                                            .readBytes())),
                            content.source().name(),
                            catalog);
                }
            }
        } catch (EOFException | ZipException | InvalidProtocolBufferException | JsonProcessingException end) {
            // Whole and truncated files both end with an exception. Only the DAG's final event tells them apart.
            return true;
        }
    }

    /** Reads the SequenceFile's header, and returns whether the values are compressed. */
    private static boolean header(DataInputStream in, String name) throws IOException {
        in.skipNBytes(4);
        in.skipNBytes(in.readUnsignedByte());
        in.skipNBytes(in.readUnsignedByte());
        boolean compressed = in.readBoolean();
        boolean byBlock = in.readBoolean();
        String codec = compressed ? new String(in.readNBytes(in.readUnsignedByte()), UTF_8) : "DefaultCodec";
        if (byBlock || !codec.endsWith("DefaultCodec") || in.readInt() != 0) {
            throw new UserException(
                    name + ": this is not written as Tez's protobuf logger writes. Pass the file as it left it.");
        }
        in.skipNBytes(SYNC_BYTES);
        return compressed;
    }

    private static TezRecord record(UnknownFieldSet event) throws IOException {
        Map<String, String> info = new HashMap<>();
        for (ByteString bytes : event.getField(EVENT_DATA).getLengthDelimitedList()) {
            UnknownFieldSet pair = UnknownFieldSet.parseFrom(bytes);
            info.put(text(pair, 1), text(pair, 2));
        }
        String type = text(event, EVENT_TYPE);
        event.getField(EVENT_TIME)
                .getVarintList()
                .forEach(time ->
                        info.putIfAbsent(type.endsWith("_FINISHED") ? "endTime" : "startTime", time.toString()));
        String id = IDS_NARROWEST_FIRST.stream()
                .map(field -> text(event, field))
                .filter(own -> !own.isEmpty())
                .findFirst()
                .orElse("");
        return new TezRecord(
                id,
                info,
                TezRecord.counters(JsonStreams.tree(info.getOrDefault("counters", ""))),
                JsonStreams.tree(info.getOrDefault("dagPlan", "")));
    }

    private static String text(UnknownFieldSet message, int field) {
        return message.getField(field).getLengthDelimitedList().stream()
                .map(ByteString::toStringUtf8)
                .findFirst()
                .orElse("");
    }

    @Override
    public long mostBytes() {
        return 16L << 30;
    }
}
