package io.skewscope.report.words;

import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.command.result.NextStep;
import io.skewscope.command.result.Result;
import java.util.List;

/** Spells settings and commands for the reports, since only the command line knows the flags. */
public interface Syntax {
    String flag(Setting setting);

    /** Returns the step's command line, ready to paste into a shell. */
    String command(NextStep.Rerun step);

    default String text(Message message) {
        return message.text(this::flag);
    }

    default List<String> warnings(Result result) {
        return result.warnings().stream()
                .map(warning -> text(warning.message()))
                .toList();
    }
}
