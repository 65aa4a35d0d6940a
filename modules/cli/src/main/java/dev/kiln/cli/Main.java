package dev.kiln.cli;

import dev.kiln.Kiln;
import dev.kiln.target.KilnException;
import dev.kiln.target.tool.Suggestions;
import java.io.Console;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code kiln} command. */
public final class Main {
    private Main() {}

    /** Runs a command and exits: with 0 for success, 2 for a fault in the command line, and 1 for any other. */
    public static void main(String[] arguments) {
        System.setProperty("slf4j.provider", "dev.kiln.cli.log.StderrLogging");
        System.setProperty("slf4j.internal.verbosity", "WARN");
        System.exit(run(arguments, new FileOutputStream(FileDescriptor.out), System.err, stderrIsTerminal()));
    }

    /** Runs a command on these streams, and returns its exit status. Progress is shown only if it is interactive. */
    public static int run(String[] arguments, OutputStream out, OutputStream err, boolean interactive) {
        var terminal = new Terminal(out, err, interactive);
        try {
            return dispatch(arguments, terminal);
        } catch (ParameterException e) {
            return terminal.fail(explain(e), "");
        } catch (RuntimeException | Error e) {
            return terminal.fail(e, "");
        }
    }

    private static int dispatch(String[] arguments, Terminal terminal) {
        if (arguments.length > 0 && arguments[0].equals("help")) {
            return dispatch(
                    arguments.length > 1 ? new String[] {arguments[1], "--help"} : new String[] {"--help"}, terminal);
        }
        CommandLine root = KilnCommand.parser(arguments.length == 0 ? "" : arguments[0]);
        ParseResult parsed = root.parseArgs(shieldFileNames(arguments));
        for (CommandLine command : parsed.asCommandLineList()) {
            if (command.isUsageHelpRequested()) {
                // The parser takes a space or "=" before a value, and help shows the space.
                terminal.print(command.setSeparator(" ").getUsageMessage());
                return 0;
            }
            if (command.isVersionHelpRequested()) {
                terminal.println("kiln " + Kiln.version());
                return 0;
            }
        }
        Action action = parsed.asCommandLineList().getLast().getCommand();
        return action.run(terminal);
    }

    /** {@code kiln compile *.ll} may bring a name such as {@code -k.ll}, which is no option. */
    private static String[] shieldFileNames(String[] arguments) {
        String[] shielded = arguments.clone();
        for (int i = 0; i < shielded.length && !shielded[i].equals("--"); i++) {
            if (shielded[i].startsWith("-") && shielded[i].contains(".") && new File(shielded[i]).isFile()) {
                shielded[i] = "." + File.separator + shielded[i];
            }
        }
        return shielded;
    }

    private static KilnException explain(ParameterException fault) {
        CommandLine command = fault.getCommandLine();
        String message = fault.getMessage() + ".";
        if (fault instanceof UnmatchedArgumentException unmatched
                && !unmatched.getUnmatched().isEmpty()) {
            String word = unmatched.getUnmatched().getFirst();
            if (word.startsWith("-")) {
                message = "unknown option '" + word + "'."
                        + Suggestions.didYouMean(
                                word,
                                command.getCommandSpec().optionsMap().keySet().stream()
                                        .filter(name -> name.startsWith("--"))
                                        .toList());
            } else if (command.getParent() == null) {
                message = "unknown command '" + word + "'." + Suggestions.didYouMean(word, KilnCommand.NAMES);
            }
        }
        return new UsageException(message + " See '" + command.getCommandSpec().qualifiedName() + " --help'");
    }

    /** {@link System#console()} knows only about stdin and stdout. */
    private static boolean stderrIsTerminal() {
        if ("dumb".equals(System.getenv("TERM"))) {
            return false;
        }
        try {
            String device = Files.readSymbolicLink(Path.of("/proc/self/fd/2")).toString();
            return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty");
        } catch (IOException notLinux) {
            return Optional.ofNullable(System.console())
                    .filter(Console::isTerminal)
                    .isPresent();
        }
    }
}
