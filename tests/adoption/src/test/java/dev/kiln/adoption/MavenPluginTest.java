package dev.kiln.adoption;

import static dev.kiln.adoption.Dist.quietly;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A project that compiles its kernels as it builds, and depends only on the runtime and the CUDA driver. */
class MavenPluginTest {
    private static final Project PREBUILT = Project.copyOf("prebuilt");

    @BeforeAll
    static void buildTwice() {
        assertThat(PREBUILT.maven("package").output()).contains("4 written, 0 up to date");
        assertThat(PREBUILT.maven("package").output()).contains("0 written, 4 up to date");
    }

    @Test
    void theJarHoldsTheKernelsAndNeedsNoLlvm() throws IOException {
        try (var jar =
                new ZipFile(PREBUILT.folder().resolve("target/prebuilt-1.jar").toFile())) {
            assertThat(jar.stream().map(ZipEntry::getName))
                    .contains("META-INF/kiln/fill.kiln")
                    .anyMatch(name -> name.startsWith("META-INF/kiln/methods/com.example.Saxpy/saxpy-"))
                    .as("the copy that the warm-up asked for")
                    .anyMatch(name -> name.matches(".*Scale/scale-\\w+-.+"));
        }
        assertThat(PREBUILT.dependencies()).isNotEmpty().noneMatch(jar -> jar.matches(".*(llvm|compiler|frontend).*"));
    }

    @Test
    void theKernelRunsWithNoCompilerPresent() throws IOException {
        // The host device stands in for a GPU. It needs LLVM to load code, but no front end is there to make any.
        var path = new StringBuilder("target/prebuilt-1.jar:target/dependency/*");
        Path lib = Dist.FOLDER.resolve("lib");
        Dist.names(lib).stream()
                .filter(jar -> jar.matches("(kiln-host|kiln-llvm|llvm)-.*"))
                .forEach(jar -> path.append(':').append(lib.resolve(jar)));
        assertThat(quietly(PREBUILT.java("--enable-native-access=ALL-UNNAMED", "-cp", path, "com.example.Saxpy")))
                .isEqualTo("OK");
    }

    @Test
    void kernelErrorsFailTheBuildWithFileAndLine() throws IOException {
        edit("src/main/java/com/example/Saxpy.java", "a * x[i]", "System.nanoTime()");
        edit("src/main/kernels/fill.cu", "= value", "= missing");
        Run run = PREBUILT.maven("package");
        assertThat(run.status()).isEqualTo(1);
        assertThat(run.out()).contains("BUILD FAILURE", "Saxpy.java:11", "fill.cu:2");
    }

    private static void edit(String name, String from, String to) throws IOException {
        Path file = PREBUILT.folder().resolve(name);
        Files.writeString(file, Files.readString(file).replace(from, to));
    }
}
