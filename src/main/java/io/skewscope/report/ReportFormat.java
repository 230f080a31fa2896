package io.skewscope.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.skewscope.base.text.Labels;
import io.skewscope.command.result.Result;
import io.skewscope.report.data.CsvReport;
import io.skewscope.report.data.JsonReport;
import io.skewscope.report.html.HtmlReport;
import io.skewscope.report.page.ResultPages;
import io.skewscope.report.screen.Screen;
import io.skewscope.report.words.View;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;

/** The formats of a report. Each is UTF-8 in any locale, and loads its libraries only when it is chosen. */
public enum ReportFormat {
    TEXT,
    JSON,
    CSV,
    HTML;

    /** Returns the format that a file name's extension implies, or text for any other extension. */
    public static ReportFormat ofFile(String name) {
        String ending = name.substring(name.lastIndexOf('.') + 1);
        return ending.equalsIgnoreCase("htm")
                ? HTML
                : Labels.find(ReportFormat.class, ending).orElse(TEXT);
    }

    public void write(Result result, View view, OutputStream stream) throws IOException {
        Writer out = new BufferedWriter(new OutputStreamWriter(stream, UTF_8));
        try {
            switch (this) {
                case TEXT -> out.write(Screen.render(ResultPages.of(result, view), view));
                case JSON -> JsonReport.write(result, view, out);
                case CSV -> CsvReport.write(result, view, out);
                case HTML ->
                    HtmlReport.write(
                            ResultPages.of(result, new View(view.rows(), View.Medium.WEB, view.syntax())),
                            view.syntax().warnings(result),
                            out);
            }
        } catch (RuntimeException e) {
            // The template engine wraps a failure to write.
            if (e.getCause() instanceof IOException failure) {
                throw failure;
            }
            throw e;
        }
        out.flush();
    }
}
