package io.skewscope.report.findings;

/** A finding that says what is wrong, and an outlook that says whether more reducers, or what else, would help. */
public record Explanation(String finding, String outlook) {
    public String message() {
        return finding + " " + outlook;
    }
}
