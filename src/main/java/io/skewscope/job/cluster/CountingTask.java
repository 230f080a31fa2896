package io.skewscope.job.cluster;

import io.skewscope.base.io.Serialized;
import io.skewscope.input.request.InputRequest;
import io.skewscope.key.KeyFormat;
import io.skewscope.key.KeyType;
import io.skewscope.key.RowKeys;
import java.io.IOException;
import java.io.Serializable;
import java.util.Base64;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** The parameters that every map task of the counting job receives. */
public record CountingTask(InputRequest input, List<KeyType> types, List<String> nullSpellings)
        implements Serializable {
    private static final String PROPERTY = "skewscope.task";

    public KeyFormat format() {
        return new RowKeys(types, nullSpellings);
    }

    void saveIn(Configuration configuration) {
        configuration.set(PROPERTY, Base64.getEncoder().encodeToString(Serialized.write(this)));
    }

    static CountingTask from(Configuration configuration) throws IOException {
        return Serialized.read(Base64.getDecoder().decode(configuration.get(PROPERTY)), CountingTask.class);
    }
}
