package dev.kiln.e2e.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.e2e.manual.Page.Block;
import dev.kiln.testing.Run;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/**
 * Compiles a sample in Java or Kotlin, and runs it on the host. It runs in this JVM, since starting another and loading
 * LLVM there takes longer than most samples do.
 */
final class Programs {
    private static final Pattern CLASS = Pattern.compile("(?ms)^(?:public |final )*class (\\w+).*void main\\(");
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
            .collect(joining());

    private Programs() {}

    /** Says whether a block has a main method, or is Java statements that may use {@code device} with no imports. */
    static boolean isProgram(Block block) {
        return switch (block.language()) {
            case "java" -> block.file().isEmpty() || CLASS.matcher(block.text()).find();
            case "kotlin" -> block.text().contains("fun main(");
            default -> false;
        };
    }

    /** Returns what the sample prints. */
    static String run(Block block, Path folder) throws IOException, ReflectiveOperationException {
        String name = block.language().equals("java") ? compileJava(block, folder) : compileKotlin(block, folder);
        var printed = new ByteArrayOutputStream();
        PrintStream original = System.out;
        try (var loader = new URLClassLoader(new URL[] {folder.toUri().toURL()}, Programs.class.getClassLoader())) {
            Method main = loader.loadClass(name).getDeclaredMethod("main", String[].class);
            main.setAccessible(true);
            System.setOut(new PrintStream(printed, true, UTF_8));
            main.invoke(null, (Object) new String[0]);
        } catch (InvocationTargetException e) {
            throw new AssertionError(block.place() + " throws " + e.getCause(), e);
        } finally {
            System.setOut(original);
        }
        return printed.toString(UTF_8);
    }

    private static String compileJava(Block block, Path folder) throws IOException {
        Matcher program = CLASS.matcher(block.text());
        boolean whole = program.find();
        String name = whole ? program.group(1) : "Sample";
        String source = whole
                ? block.text()
                : IMPORTS + "class Sample { static void main(String[] commandLine) throws Exception {"
                        + " try (Device device = Kiln.defaultDevice()) {" + block.text() + "}}}";
        Path file = write(block, source, folder.resolve(name + ".java"));
        var messages = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler()
                .run(null, messages, messages, "-proc:none", "-d", folder.toString(), file.toString());
        assertThat(status).as("%s%n%s", block.place(), messages).isZero();
        return name;
    }

    private static String compileKotlin(Block block, Path folder) throws IOException {
        String classPath = System.getProperty("java.class.path");
        String compiler = System.getProperty("kiln.test.kotlin") + File.pathSeparator + classPath;
        List<Object> command = new ArrayList<>(Run.javaCommand());
        command.addAll(List.of("-cp", compiler, "org.jetbrains.kotlin.cli.jvm.K2JVMCompiler"));
        command.addAll(List.of("-no-stdlib", "-no-reflect", "-cp", classPath, "-d", folder));
        command.add(write(block, block.text(), folder.resolve("Sample.kt")));
        Run.of(Map.of(), command).output();
        return "SampleKt";
    }

    private static Path write(Block block, String source, Path file) throws IOException {
        // The blank lines make the compiler's line numbers those of the page.
        String padded = "\n".repeat(block.line()) + source;
        return Files.writeString(file, padded.replace("Kiln.defaultDevice()", "Kiln.device(\"host\")"));
    }
}
