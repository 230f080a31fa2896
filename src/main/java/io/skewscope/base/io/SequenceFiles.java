package io.skewscope.base.io;

import io.skewscope.base.error.UserException;
import io.skewscope.base.text.Printable;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.URI;
import java.util.Arrays;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.Text;

/** Opens SequenceFiles, with clear errors for the versions and codecs on which Hadoop's reader would fail obscurely. */
public final class SequenceFiles {
    private static final Set<String> READ_CODECS =
            Set.of("DefaultCodec", "DeflateCodec", "GzipCodec", "BZip2Codec", "SnappyCodec", "Lz4Codec");

    private SequenceFiles() {}

    public static SequenceFile.Reader open(String name, URI location, Configuration configuration) throws IOException {
        Path path = new Path(location);
        try (DataInputStream in = path.getFileSystem(configuration).open(path)) {
            if (!Arrays.equals(in.readNBytes(4), new byte[] {'S', 'E', 'Q', 6})) {
                throw new UserException(name
                        + ": this is not a SequenceFile of version 6, as Hadoop has written them since"
                        + " 0.9. Check the path.");
            }
            Text.readString(in, 1 << 16); // Skips the key's class.
            Text.readString(in, 1 << 16); // Skips the value's class.
            boolean compressed = in.readBoolean();
            in.readBoolean(); // Skips the flag for block compression.
            String codec = compressed ? Text.readString(in, 1 << 16) : "DefaultCodec";
            if (!READ_CODECS.contains(codec.replace("org.apache.hadoop.io.compress.", ""))) {
                throw new UserException(name + ": its codec " + Printable.escaped(codec)
                        + (codec.contains("ZStandard") ? " (zstd)" : "")
                        + " is not read. Write it with the default codec, gzip, bzip2, Snappy or LZ4.");
            }
        }
        return new SequenceFile.Reader(configuration, SequenceFile.Reader.file(path));
    }
}
