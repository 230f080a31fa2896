package io.skewscope.command;

/** What to do next: a command to paste, or else a sentence. */
public record NextStep(String text, boolean isCommand) {
    static NextStep run(String command) {
        return new NextStep(command, true);
    }

    static NextStep say(String advice) {
        return new NextStep(advice, false);
    }
}
