package dev.kiln.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.kiln.testing.Run;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compiles and runs every {@code java} block of the manual on the host. A block is a whole class with a main method, or
 * statements that may use {@code Device device} and need no imports.
 */
class ManualTest {
    private static final Path ROOT = Path.of("../..");
    private static final Pattern BLOCK = Pattern.compile("(?ms)^ *```java *\n(.*?)^ *```");
    private static final Pattern PROGRAM = Pattern.compile("(?ms)^(?:public |final )*class (\\w+).*void main\\(");
    private static final Pattern PACKAGE = Pattern.compile("(?m)^package ([\\w.]+);");
    private static final String IMPORTS = Stream.of(
                    "dev.kiln.*",
                    "dev.kiln.compiler.*",
                    "dev.kiln.gpu.*",
                    "dev.kiln.parallel.*",
                    "dev.kiln.runtime.*",
                    "dev.kiln.target.*",
                    "dev.kiln.tile.*",
                    "java.lang.foreign.*",
                    "java.nio.file.*",
                    "java.time.*",
                    "java.util.*")
            .map(name -> "import " + name + ";")
            .collect(Collectors.joining());

    @TempDir
    Path work;

    @TestFactory
    List<DynamicTest> everySampleRuns() throws IOException {
        List<Path> pages;
        try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
            pages = Stream.concat(Stream.of(ROOT.resolve("README.md")), docs.sorted())
                    .filter(page -> page.toString().endsWith(".md") && Files.exists(page))
                    .toList();
        }
        List<DynamicTest> tests = new ArrayList<>();
        for (Path page : pages) {
            String text = Files.readString(page);
            for (Matcher block = BLOCK.matcher(text); block.find(); ) {
                int line = (int) text.substring(0, block.start(1)).lines().count();
                String place = page.getFileName() + ":" + line;
                // The blank lines make javac's line numbers those of the page.
                String code = "\n".repeat(line) + block.group(1);
                tests.add(dynamicTest(place, () -> run(place, code)));
            }
        }
        assertThat(tests).isNotEmpty();
        return tests;
    }

    private void run(String place, String code) throws IOException {
        Path folder = Files.createTempDirectory(work, "sample");
        Matcher program = PROGRAM.matcher(code);
        Matcher inPackage = PACKAGE.matcher(code);
        boolean whole = program.find();
        String name = whole ? program.group(1) : "Sample";
        String source = whole
                ? code
                : IMPORTS + "class Sample { void main() throws Exception { try (Device device = Kiln.defaultDevice()) {"
                        + code + "}}}";
        Path file = Files.writeString(folder.resolve(name + ".java"), source);
        var messages = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler()
                .run(null, messages, messages, "-proc:none", "-d", folder.toString(), file.toString());
        assertThat(status).as("%s%n%s", place, messages).isZero();

        // In its own folder, where a sample may write files.
        List<Object> command = new ArrayList<>(List.of("env", "-C", folder));
        command.addAll(Run.javaCommand());
        command.addAll(List.of("-cp", folder + File.pathSeparator + System.getProperty("java.class.path")));
        command.add(inPackage.find() ? inPackage.group(1) + "." + name : name);
        Run run = Run.of(Map.of("KILN_DEVICE", "host"), command);
        assertThat(run.status()).as("%s%n%s", place, run.err()).isZero();
    }
}
