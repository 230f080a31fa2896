package io.skewscope.cli;

import io.skewscope.cli.command.AnalyzeCommand;
import io.skewscope.cli.command.CheckCommand;
import io.skewscope.cli.command.CompletionCommand;
import io.skewscope.cli.command.CountersCommand;
import io.skewscope.cli.command.FixCommand;
import io.skewscope.cli.command.LocateCommand;
import io.skewscope.cli.command.ProfileCommand;
import io.skewscope.cli.command.SurveyCommand;
import io.skewscope.cli.command.TuneCommand;
import picocli.CommandLine.Command;

/**
 * Lists every command, for the top-level help, completion and man pages. A run builds only the command that it needs.
 */
@Command(
        name = "skewscope",
        subcommands = {
            AnalyzeCommand.class,
            CountersCommand.class,
            SurveyCommand.class,
            TuneCommand.class,
            FixCommand.class,
            CheckCommand.class,
            LocateCommand.class,
            ProfileCommand.class,
            CompletionCommand.class
        })
public final class AllCommands extends Skewscope {}
