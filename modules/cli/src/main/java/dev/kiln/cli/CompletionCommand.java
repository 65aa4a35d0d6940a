package dev.kiln.cli;

import java.util.List;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        description = "Print a script that completes commands and options in bash and zsh.",
        footerHeading = "%nExample:%n",
        footer = "  source <(kiln completion)")
final class CompletionCommand implements Action {
    @Parameters(paramLabel = "SHELL", arity = "0..1", description = "bash or zsh. One script serves both.")
    String shell = "bash";

    @Override
    public int run(Terminal terminal) {
        Words.oneOf(shell, "shell", List.of("bash", "zsh"));
        terminal.print(AutoComplete.bash("kiln", KilnCommand.parser("")));
        return 0;
    }
}
