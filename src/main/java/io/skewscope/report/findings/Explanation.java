package io.skewscope.report.findings;

/** What is wrong, and then whether more reducers can help or what would. */
public record Explanation(String finding, String outlook) {
    public String message() {
        return finding + " " + outlook;
    }
}
