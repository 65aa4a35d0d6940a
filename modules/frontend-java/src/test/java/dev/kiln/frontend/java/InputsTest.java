package dev.kiln.frontend.java;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.target.CompileOptions;
import dev.kiln.target.KernelModule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Source, class files and jars, and which of their methods are the kernels. */
class InputsTest {
    private static final String LIBRARY = "package lib; public class Lib { public static int get() { return 12345; } }";
    private static final String KERNELS = """
            package a.b;
            import dev.kiln.gpu.Gpu;
            public class Kernels { // caf\u00e9
                record Pair(int x, int y) {}
                static void store(int[] out, int value) { out[Gpu.globalIdX()] = value; }
                static void first(int[] out) { store(out, new Pair(1, lib.Lib.get()).y()); }
                static void second(int[] out) { store(out, 2); }
                static void second(long[] out) { Gpu.barrier(); }
                static void onHost(float[] out) { out[0] = Gpu.exp(1); }
                static class Inner { static void third(int[] out) { store(out, 3); } }
                public static void main(String[] args) { second(new int[1]); }
            }
            """;

    @TempDir
    Path folder;

    private static List<String> kernelsOf(KernelModule module) {
        return Pattern.compile("\"kiln.name\"=\"a.b.Kernels([^\"]*)")
                .matcher(Sources.ir(module))
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    private Path compiled() throws IOException {
        Path classes = folder.resolve("classes");
        Sources.javac(classes, "Lib", LIBRARY);
        Sources.javac(classes, "Kernels", KERNELS);
        return classes;
    }

    private Path jar(Path classes, String part) {
        Path jar = folder.resolve(part + ".jar");
        ToolProvider.findFirst("jar")
                .orElseThrow()
                .run(System.out, System.err, "cf", jar.toString(), "-C", classes.toString(), part);
        return jar;
    }

    @Test
    void aClassFileFindsItsNeighboursAndItsKernels() throws IOException {
        var module = KernelModule.read(compiled().resolve("a/b/Kernels.class"));
        assertThat(kernelsOf(module)).containsExactly("#first", "#second", "#second", "$Inner#third");
        assertThat(kernelsOf(module.withKernel("onHost"))).containsExactly("#onHost");
        assertThat(kernelsOf(module.withKernel("Kernels.Inner#third"))).containsExactly("$Inner#third");
        assertThat(Sources.ir(module.withKernel("a.b.Kernels#second([J)V"))).contains("readonly array<i64>");
        assertThat(Sources.failure(module.withKernel("second"))).hasMessageContainingAll("second([I)V", "second([J)V");
        assertThat(Sources.failure(module.withKernel("frist"))).hasMessageContaining("Did you mean 'first'?");
        assertThat(Sources.failure(module.withKernel("Other#first"))).hasMessageContaining("no class named 'Other'");
    }

    @Test
    void aJarCallsIntoTheClassPath() throws IOException {
        Path classes = compiled();
        var module = KernelModule.read(jar(classes, "a")).withKernel("first");
        assertThat(Sources.failure(module)).hasMessageContainingAll("Kernels.java:6", "cannot find class lib.Lib");
        assertThat(Sources.ir(module.withClassPathEntry(jar(classes, "lib")))).contains("12345");
    }

    @Test
    void sourceUsesTheSourcesAroundItAndListsThemForTheCache() throws IOException {
        Path library =
                Files.writeString(Files.createDirectories(folder.resolve("lib")).resolve("Lib.java"), LIBRARY);
        Files.writeString(folder.resolve("module-info.java"), "module other { requires absent; }");
        var module = KernelModule.read(
                Files.writeString(Files.createDirectories(folder.resolve("a/b")).resolve("Kernels.java"), KERNELS));
        assertThat(new JavaFrontend().snapshot(module, CompileOptions.defaults()))
                .isSameAs(module);
        var translation = Sources.translate(module);
        assertThat(translation.module().text()).contains("12345");
        assertThat(translation.dependencies()).contains(library);
    }

    @Test
    void everySavedFormOfSourceGivesTheSameCode() throws IOException {
        Sources.javac(folder, "Lib", LIBRARY);
        var results = List.of(
                        KERNELS.getBytes(UTF_8),
                        KERNELS.strip().getBytes(ISO_8859_1),
                        ("\ufeff" + KERNELS).getBytes(UTF_8),
                        ("\ufeff" + KERNELS.replace("\n", "\r\n")).getBytes(UTF_16LE))
                .stream()
                .map(bytes -> Sources.translate(
                        KernelModule.of("JAVA", "-a, b/\u6838 #1%.JAVA", bytes).withClassPathEntry(folder)))
                .toList();
        assertThat(results)
                .extracting(result -> result.module().text())
                .containsOnly(results.getFirst().module().text());
        assertThat(results.getFirst().dependencies()).contains(folder.resolve("lib/Lib.class"));
    }

    @Test
    void javacsErrorsKeepTheirPlaces() {
        assertThat(Sources.failure(Sources.members("\nint a = b;\nint c = \"\";"))
                        .diagnostics())
                .extracting(error -> error.file().orElseThrow() + ":" + error.line() + ":" + error.column())
                .containsExactly("K.java:2:9", "K.java:3:9");
    }

    @Test
    void badFilesGetAClearError() throws IOException {
        Path classes = compiled();
        byte[] good = Files.readAllBytes(classes.resolve("a/b/Kernels.class"));
        byte[] future = good.clone();
        future[7] = 120;
        byte[] jar = Files.readAllBytes(jar(classes, "a"));
        assertThat(Sources.failure(KernelModule.of("class", "x.class", ""))).hasMessageContaining("x.class is empty");
        assertThat(Sources.failure(KernelModule.of("class", "x.class", KERNELS)))
                .hasMessageContaining("not a class file");
        assertThat(Sources.failure(KernelModule.of("class", "x.class", Arrays.copyOf(good, 300))))
                .hasMessageContaining("cut short");
        assertThat(Sources.failure(KernelModule.of("class", "x.class", future))).hasMessageContaining("for Java 76");
        assertThat(Sources.failure(KernelModule.of("jar", "x.jar", good))).hasMessageContaining("not a jar");
        assertThat(Sources.failure(KernelModule.of("jar", "x.jar", Arrays.copyOf(jar, jar.length / 2))))
                .hasMessageContaining("x.jar");
        assertThat(Sources.failure(KernelModule.of("java", "x.java", ""))).hasMessageContaining("x.java has no kernel");
        assertThat(Sources.failure(KernelModule.of("java", "x.java", good))).hasMessageContaining("x.java:1");
        assertThat(Sources.failure(Sources.members("int x = " + "(".repeat(100_000) + "1" + ")".repeat(100_000) + ";")))
                .hasMessageContaining("nested too deeply");
    }
}
