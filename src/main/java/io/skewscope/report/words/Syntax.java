package io.skewscope.report.words;

import io.skewscope.base.error.Argument;
import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.base.text.Shell;
import io.skewscope.command.result.NextStep;
import java.util.List;

/** Spells settings and commands for the reports, since only the command line knows the flags. */
public interface Syntax {
    String flag(Setting setting);

    /** Returns the step's command line, ready to paste into a shell. */
    String command(NextStep.Rerun step);

    default String text(Message message) {
        return message.text(this::flag);
    }

    /** Writes each argument as one {@code flag=value} word, so that an empty value or a dash stays with its flag. */
    default String words(List<Argument> arguments) {
        return Shell.command(arguments.stream()
                .map(argument -> flag(argument.setting()) + (argument.value() == null ? "" : "=" + argument.value()))
                .toList());
    }
}
