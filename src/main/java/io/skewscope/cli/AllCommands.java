package io.skewscope.cli;

import picocli.CommandLine.Command;

/** Every command at once, for the top help, completion and man pages. A run builds only the command that it needs. */
@Command(
        name = "skewscope",
        subcommands = {
            AnalyzeCommand.class,
            CountersCommand.class,
            TuneCommand.class,
            FixCommand.class,
            CheckCommand.class,
            LocateCommand.class,
            ProfileCommand.class,
            CompletionCommand.class
        })
public final class AllCommands extends Skewscope {}
