package io.skewscope.history.mapreduce;

import io.skewscope.base.error.UserException;
import io.skewscope.base.io.Content;
import io.skewscope.history.read.DumpReader;
import io.skewscope.history.read.RunCatalog;
import io.skewscope.history.read.TaskId;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;

/** Reads a job's {@code _conf.xml}, taking the job's id from the file name. */
public final class JobConfReader implements DumpReader {
    @Override
    public boolean read(String head, Content content, RunCatalog catalog) {
        Optional<String> jobId = TaskId.jobIn(content.source().fileName());
        if (jobId.isEmpty() || !head.startsWith("<") || !head.contains("<configuration")) {
            return false;
        }
        read(content, catalog.configuration(jobId.get()));
        return true;
    }

    /** Copies the properties as they are written. Variables in their values are expanded later, when they are used. */
    static void read(Content content, Map<String, String> properties) {
        Configuration configuration = new Configuration(false);
        // The parser is restricted, so that the file can't include other files.
        configuration.addResource(content.stream(), content.source().name(), true);
        try {
            configuration.forEach(property -> properties.put(property.getKey(), property.getValue()));
        } catch (RuntimeException e) {
            throw new UserException(
                    content.source().name() + ": the job's configuration is cut or damaged. Copy it again.", e);
        }
    }
}
