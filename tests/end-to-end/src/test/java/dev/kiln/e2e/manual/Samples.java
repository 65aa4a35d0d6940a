package dev.kiln.e2e.manual;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.kiln.cli.Main;
import dev.kiln.e2e.manual.Page.Block;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Checks a block of the manual, by the rules in docs/architecture.md. */
final class Samples {
    /** The languages of what a reader writes or types. A block in any other may be output. */
    private static final Set<String> INPUT = Set.of("cpp", "java", "kotlin", "llvm", "mlir", "sh", "xml");

    private static final String COMMANDS = """
            java() { %s "$@"; }
            kiln() { java %s "$@"; }
            exec 2>&1
            """.formatted(
            Run.javaCommand().stream().map(word -> "'" + word + "'").collect(joining(" ")), Main.class.getName());

    private Samples() {}

    /** Works in an empty folder. */
    static void check(Page page, Block block, Path folder) throws IOException, ReflectiveOperationException {
        if (block.language().equals("console")) {
            writeFilesAbove(page, block, folder);
            runCommands(block, folder);
        } else if (Programs.isProgram(block)) {
            Results.compare(block.place(), Results.inComments(block), Programs.run(block, folder));
        } else {
            assertTrue(
                    INPUT.contains(block.language())
                            && block.text().lines().noneMatch(line -> line.startsWith("$ "))
                            && Results.inComments(block).isEmpty(),
                    block.place() + " may state a result that nothing checks. Make it a console block, or put"
                            + " <!-- Not run: REASON --> on the line before it");
        }
    }

    private static void writeFilesAbove(Page page, Block console, Path folder) throws IOException {
        for (Block block : page.blocks()) {
            if (block.line() < console.line() && !block.file().isEmpty()) {
                Files.writeString(folder.resolve(block.file()), block.text());
            }
        }
    }

    private static void runCommands(Block console, Path folder) {
        assertTrue(console.text().startsWith("$ "), console.place() + " must start with a command, after '$ '");
        var environment = Map.of("KILN_DEVICE", "host", "CLASSPATH", System.getProperty("java.class.path"));
        for (String exchange : console.text().substring(2).split("(?m)^\\$ ", -1)) {
            String[] parts = exchange.split("\n", 2);
            String place = console.place() + ", " + parts[0] + ",";
            Run run = Run.of(environment, List.of("env", "-C", folder, "bash", "-c", COMMANDS + parts[0]));
            Results.compare(place, parts[1], run.out());
            assertEquals(parts[1].contains("error: "), run.status() != 0, place + " exits with " + run.status());
        }
    }
}
