package io.skewscope.cli.terminal;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.io.AtomicFile;
import io.skewscope.base.text.Figures;
import io.skewscope.command.result.Result;
import io.skewscope.report.EarlierReports;
import io.skewscope.report.ReportFormat;
import io.skewscope.report.words.Syntax;
import io.skewscope.report.words.View;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * Where a report goes, and in what format.
 *
 * @param file the report's file, or null for stdout
 * @param force whether the file may be replaced even if it is not a report
 * @param rows how many rows to list, or null for as many as fit one screen
 */
public record ReportOutput(
        ReportFormat format,
        @Nullable Path file,
        boolean force,
        @Nullable Integer rows,
        @Nullable Double maxImbalance) {
    /** Returns this output, or throws if it is HTML. Commands with no HTML report call it. */
    public ReportOutput withoutHtml() {
        if (format == ReportFormat.HTML) {
            throw new UserException(
                    "HTML is for columns, analyze, counters, survey, tune and fix. Use --format text, json or csv.");
        }
        return this;
    }

    /** Throws unless the report's file may be written. Call it before the work, so that a long read is not wasted. */
    public void requireWritable() {
        if (file == null) {
            return;
        }
        if (!force && Files.isRegularFile(file) && !EarlierReports.isReportOrEmpty(file)) {
            throw new UserException(
                    "%s exists, and is not one of Skewscope's reports. Choose another path, or pass %s to replace it, unless it is an input.",
                    file, Setting.FORCE);
        }
        AtomicFile.requireWritable(file);
    }

    public void deliver(Result result, Syntax syntax, Terminal terminal) {
        if (file != null) {
            requireWritable();

            AtomicFile.write(file, out -> format.write(result, new View(rows, View.Medium.PLAIN, syntax), out));
            terminal.announce("Wrote " + file + ".");
            return;
        }
        try {
            format.write(
                    result,
                    new View(rows, terminal.hasColour() ? View.Medium.COLOUR : View.Medium.PLAIN, syntax),
                    terminal.out());
        } catch (IOException e) {
            if (!terminal.writesToPipe()) {
                throw UserException.unwritable("stdout", e);
            }
        }
    }

    public boolean passesGate(Result result, Terminal terminal) {
        OptionalDouble imbalance = result.gatedImbalance();
        // A ratio of exactly the limit must not fail by a rounding error.
        if (maxImbalance == null || (imbalance.isPresent() && imbalance.getAsDouble() <= maxImbalance * (1 + 1e-12))) {
            return true;
        }
        terminal.announce("--max-imbalance " + Figures.decimal(maxImbalance, 6) + " is not met: the imbalance is "
                + (imbalance.isPresent() ? Figures.decimal(imbalance.getAsDouble(), 4) : "not known") + ".");
        return false;
    }
}
