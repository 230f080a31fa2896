package io.skewscope.cli.terminal;

/** The exit codes of the process. */
public final class ExitCodes {
    public static final int OK = 0;
    public static final int FAULT_FOUND = 1;
    public static final int BAD_INPUT = 2;
    public static final int OUR_BUG = 3;

    private ExitCodes() {}
}
