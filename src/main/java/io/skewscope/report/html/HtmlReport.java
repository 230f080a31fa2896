package io.skewscope.report.html;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.samskivert.mustache.Mustache;
import io.skewscope.command.result.AnalyzeResult;
import io.skewscope.command.result.CheckResult;
import io.skewscope.command.result.ColumnsResult;
import io.skewscope.command.result.FixResult;
import io.skewscope.command.result.LocateResult;
import io.skewscope.command.result.ProfileResult;
import io.skewscope.command.result.Result;
import io.skewscope.command.result.SurveyResult;
import io.skewscope.command.result.TuneResult;
import io.skewscope.report.words.View;
import java.io.IOException;
import java.io.StringReader;
import java.io.Writer;
import org.apache.commons.io.IOUtils;

/** Fills the page's template, which escapes everything that it is given. */
public final class HtmlReport implements Result.Visitor<Page> {
    private final View view;

    private HtmlReport(View view) {
        this.view = view;
    }

    public static void write(Result result, View view, Writer out) throws IOException {
        Mustache.TemplateLoader parts =
                name -> new StringReader(IOUtils.resourceToString("/io/skewscope/report/html/" + name, UTF_8));
        Mustache.compiler()
                .emptyStringIsFalse(true)
                .withLoader(parts)
                .loadTemplate("page.mustache")
                .execute(result.accept(new HtmlReport(view)), out);
    }

    @Override
    public Page visit(AnalyzeResult result) {
        return AnalysisPage.of(result, view);
    }

    @Override
    public Page visit(TuneResult result) {
        return AdvicePage.of(result, view.syntax());
    }

    @Override
    public Page visit(FixResult result) {
        return AdvicePage.of(result, view.syntax());
    }

    @Override
    public Page visit(SurveyResult result) {
        return SurveyPage.of(result, view);
    }

    @Override
    public Page visit(ColumnsResult result) {
        return ColumnsPage.of(result, view);
    }

    @Override
    public Page visit(CheckResult result) {
        throw noPage(result);
    }

    @Override
    public Page visit(LocateResult result) {
        throw noPage(result);
    }

    @Override
    public Page visit(ProfileResult result) {
        throw noPage(result);
    }

    /** Returns the error for a result that has no page. Such commands reject the HTML format before they start. */
    private static IllegalArgumentException noPage(Result result) {
        return new IllegalArgumentException("no page for " + result.getClass());
    }
}
