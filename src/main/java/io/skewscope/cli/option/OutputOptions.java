package io.skewscope.cli.option;

import io.skewscope.base.error.UserException;
import io.skewscope.cli.terminal.ReportOutput;
import io.skewscope.report.ReportFormat;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Options for the report's format and destination. */
public final class OutputOptions {

    @Option(
            names = "--format",
            paramLabel = "F",
            order = 60,
            converter = Converters.Formats.class,
            completionCandidates = Converters.Formats.class,
            description = "One of ${COMPLETION-CANDIDATES}. Default: by the ending of -o, or text.")
    @Nullable
    ReportFormat format;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            order = 61,
            description = "Write the report there.")
    @Nullable
    Path file;

    @Option(
            names = "--force",
            order = 61,
            description = "Replace files that exist. Without it, only an earlier report is replaced.")
    public boolean force;

    /** Returns the output for a command that has no reduce phase to show. */
    public ReportOutput reportOutput() {
        return reportOutput(new ListOptions()).withoutHtml();
    }

    public ReportOutput reportOutput(ListOptions list) {
        Path target = file == null || file.toString().equals("-") ? null : file;
        ReportFormat chosen =
                format != null ? format : target == null ? ReportFormat.TEXT : ReportFormat.ofFile(target.toString());
        // Check the folder now, so that a long read is not wasted.
        if (target != null && !Files.isDirectory(target.toAbsolutePath().resolveSibling(""))) {
            throw new UserException(target + ": its folder does not exist here. Create it, or choose another path.");
        }
        return new ReportOutput(chosen, target, force, list.rows(), list.maxImbalance);
    }
}
