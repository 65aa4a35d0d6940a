package dev.kiln.cli;

import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The top of the command tree. */
@Command(
        name = "kiln",
        description = "Compiles GPU kernels for NVIDIA, AMD and the CPU, and runs them.",
        synopsisSubcommandLabel = "COMMAND",
        footerHeading = "%nExamples:%n",
        footer = {
            "  kiln demo",
            "  kiln compile saxpy.cu -t sm_90 -t gfx942 -o saxpy.kiln",
            "  kiln inspect saxpy.kiln",
            "  kiln run saxpy.cu --block 4 --print 2 f32=2 'f32[4]=iota' 'f32[4]=1'",
            "",
            "Exit status: 0 for success, 2 for a fault in the command line, 1 for any other.",
            "Environment: KILN_DEVICE, KILN_CACHE_DIR, KILN_TOOLKITS, KILN_LINE_INFO, KILN_DEBUG."
        })
final class KilnCommand implements Action {
    static final List<String> NAMES = List.of("compile", "run", "inspect", "doctor", "cache", "demo", "completion");

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show Kiln's version.")
    boolean version;

    /** Reading a command's annotations takes time, so if the first word names one, the parser has only that one. */
    static CommandLine parser(String firstWord) {
        var root = new CommandLine(new KilnCommand());
        for (String name : NAMES.contains(firstWord) ? List.of(firstWord) : NAMES) {
            root.addSubcommand(name, command(name));
        }
        return root.setExpandAtFiles(false)
                .setAllowOptionsAsOptionParameters(true)
                .setUsageHelpWidth(100)
                .setUsageHelpLongOptionsMaxWidth(30)
                .setColorScheme(CommandLine.Help.defaultColorScheme(Ansi.OFF));
    }

    private static Action command(String name) {
        return switch (name) {
            case "compile" -> new CompileCommand();
            case "run" -> new RunCommand();
            case "inspect" -> new InspectCommand();
            case "doctor" -> new DoctorCommand();
            case "cache" -> new CacheCommand();
            case "demo" -> new DemoCommand();
            default -> new CompletionCommand();
        };
    }

    @Override
    public int run(Terminal terminal) {
        terminal.note(parser("").getUsageMessage());
        return Terminal.USAGE;
    }
}
