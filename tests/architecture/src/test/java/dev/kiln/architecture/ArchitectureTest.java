package dev.kiln.architecture;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.lang.ArchRule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ArchitectureTest {
    private static final JavaClasses KILN = new ClassFileImporter()
            .withImportOption(
                    location -> !location.contains("/dev/kiln/architecture/") && !location.contains("module-info"))
            .importPackages("dev.kiln", "org.example.spirv");

    /** Each rule, with sources that break it. */
    static List<Arguments> rules() {
        return List.of(
                rule(
                        "layout",
                        Rules.LAYOUT,
                        "package dev.kiln.compiler; class Bad { dev.kiln.runtime.Device device; }"),
                rule(
                        "no module cycles",
                        Rules.NO_MODULE_CYCLES,
                        "package dev.kiln.gpu; public class Bad { dev.kiln.host.Bad other; }",
                        "package dev.kiln.host; public class Bad { dev.kiln.gpu.Bad other; }"),
                rule(
                        "no package cycles",
                        Rules.NO_PACKAGE_CYCLES,
                        "package dev.kiln.host.a; public class Bad { dev.kiln.host.b.Bad other; }",
                        "package dev.kiln.host.b; public class Bad { dev.kiln.host.a.Bad other; }"),
                rule(
                        "no cycles through a root package",
                        Rules.NO_PACKAGE_CYCLES,
                        "package dev.kiln.runtime; public class Bad {} class Hidden { dev.kiln.runtime.a.Bad other; }",
                        "package dev.kiln.runtime.a; public class Bad { dev.kiln.runtime.Bad other; }"),
                rule(
                        "small packages",
                        Rules.SMALL_PACKAGES,
                        IntStream.rangeClosed(1, 21)
                                .mapToObj(i -> "class Bad" + i + " {}")
                                .collect(joining(" ", "package dev.kiln.runtime; ", ""))),
                rule(
                        "no vendor's class in core",
                        Rules.NO_VENDOR_IN_CORE,
                        "package dev.kiln.runtime; class BadCudaStream {}"),
                rule(
                        "no vendor's dependency in core",
                        Rules.NO_VENDOR_IN_CORE,
                        "package dev.kiln.runtime; class Bad { dev.kiln.hip.Bad other; }",
                        "package dev.kiln.hip; public class Bad {}"),
                rule(
                        "LLVM preset",
                        Rules.LLVM_PRESET,
                        "package dev.kiln.nvptx; class Bad { org.bytedeco.llvm.LLVM.LLVMModuleRef module; }"),
                rule(
                        "CUDA preset",
                        Rules.CUDA_PRESET,
                        "package dev.kiln.nvptx; class Bad { org.bytedeco.cuda.cudart.CUstream_st stream; }"),
                rule(
                        "no preset in the API",
                        Rules.NO_PRESET_IN_API,
                        "package dev.kiln.llvm; public class Bad { protected void f(org.bytedeco.javacpp.Pointer p) {} }"),
                rule(
                        "no console output",
                        Rules.NO_CONSOLE_OUTPUT,
                        "package dev.kiln.runtime; class Bad { void f() { System.err.println(); } }"));
    }

    private static Arguments rule(String name, ArchRule rule, String... fixture) {
        return arguments(named(name, rule), List.of(fixture));
    }

    @Test
    void everyModuleIsSeen() {
        assertThat(KILN.stream()
                        .map(type -> Layout.moduleOf(type.getPackageName()))
                        .distinct())
                .containsExactlyInAnyOrderElementsOf(Layout.MAY_USE.keySet());
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("rules")
    void holdsForKilnAndFailsOnItsFixture(ArchRule rule, List<String> fixture, @TempDir Path folder)
            throws IOException {
        rule.check(KILN);

        List<String> javac = new ArrayList<>(List.of("-proc:none", "-d", folder.toString()));
        for (String source : fixture) {
            Path own = Files.createTempDirectory(folder, "source");
            javac.add(Files.writeString(own.resolve("Bad.java"), source).toString());
        }
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, javac.toArray(String[]::new)))
                .isZero();
        assertThat(rule.evaluate(new ClassFileImporter().importPath(folder))
                        .getFailureReport()
                        .toString())
                .contains("Bad");
    }
}
