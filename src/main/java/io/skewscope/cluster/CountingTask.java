package io.skewscope.cluster;

import io.skewscope.input.InputRequest;
import io.skewscope.keys.KeyFormat;
import io.skewscope.keys.KeyType;
import io.skewscope.keys.RowKeys;
import java.io.IOException;
import java.io.Serializable;
import java.util.Base64;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** What every map task is told. */
public record CountingTask(InputRequest input, List<KeyType> types, List<String> nullSpellings)
        implements Serializable {
    private static final String PROPERTY = "skewscope.task";

    public KeyFormat format() {
        return new RowKeys(types, nullSpellings);
    }

    void saveIn(Configuration configuration) {
        configuration.set(PROPERTY, Base64.getEncoder().encodeToString(Wire.write(this)));
    }

    static CountingTask from(Configuration configuration) throws IOException {
        return Wire.read(Base64.getDecoder().decode(configuration.get(PROPERTY)), CountingTask.class);
    }
}
