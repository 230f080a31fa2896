package io.skewscope.input.parquet;

import io.skewscope.base.io.HadoopFiles;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.SeekableInputStream;

/** Finds Parquet files. A local one is opened without Hadoop, which takes most of a second to configure. */
public final class ParquetFiles {
    private ParquetFiles() {}

    public static InputFile at(URI location, Map<String, String> properties) throws IOException {
        return "file".equals(location.getScheme())
                ? new Local(new File(location.getPath()))
                : at(location, HadoopFiles.configuration(properties));
    }

    public static InputFile at(URI location, Configuration configuration) throws IOException {
        return HadoopInputFile.fromPath(new Path(location), configuration);
    }

    /** A local file. The library's own class for local files makes two extra copies of all that it reads. */
    private record Local(File file) implements InputFile {
        @Override
        public long getLength() {
            return file.length();
        }

        @Override
        public String toString() {
            return file.toString();
        }

        @Override
        public SeekableInputStream newStream() throws IOException {
            FileChannel channel = FileChannel.open(file.toPath());
            return new DelegatingSeekableInputStream(Channels.newInputStream(channel)) {
                @Override
                public long getPos() throws IOException {
                    return channel.position();
                }

                @Override
                public void seek(long position) throws IOException {
                    channel.position(position);
                }
            };
        }
    }
}
