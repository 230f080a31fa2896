package io.skewscope.engine.hadoop.code;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.skewscope.base.text.Secrets;
import io.skewscope.base.text.Shell;
import io.skewscope.engine.JobDefinition;
import java.net.URLDecoder;

/** The words of a Streaming job's own command line, for a shell. A profile keeps none of them, so it gets placeholders. */
record StreamingJob(JobDefinition.Lookup job) {
    /** Returns the reducer's command, or its Java class. A password in it is hidden, since reports show this code. */
    String reducer() {
        String command = job.get("stream.reduce.streamprocessor");
        return command == null
                ? requireNonNullElse(job.get("mapred.reducer.class"), "YOUR_REDUCER_COMMAND")
                : Shell.word(Secrets.hidden(URLDecoder.decode(command, UTF_8)));
    }

    String output(String suffix) {
        String folder = requireNonNullElse(job.get("mapreduce.output.fileoutputformat.outputdir"), "YOUR_OUTPUT");
        return Shell.word(Secrets.hidden(folder) + suffix);
    }
}
