package dev.kiln.adoption;

import static dev.kiln.adoption.Dist.quietly;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The project of {@link DependencyTest}, built by Gradle, which reads only part of a POM. */
class GradleTest {
    private static final String NATIVE = "(llvm|cuda|javacpp)-[0-9.-]+-[a-z].*";

    @Test
    void getsTheJarsThatMavenDoesAndRunsKernels() throws IOException {
        Path gradle = Needs.folder("KILN_TEST_GRADLE", "Gradle 9.1 or later");
        Project app = Project.copyOf("app");
        assertThat(quietly(app.gradle(gradle, "run listJars"))).isEqualTo(DependencyTest.WORKOUT);

        List<String> byMaven = Dist.names(Dist.FOLDER.resolve("lib")).stream()
                .filter(jar -> jar.endsWith(".jar") && !jar.matches("(kiln-cli|picocli)-.*"))
                .toList();
        assertThat(jars(app, "kiln")).containsExactlyInAnyOrderElementsOf(byMaven);
        assertThat(nativeJars(app, "cuda")).containsExactly("cuda linux-x86_64", "javacpp linux-x86_64");
        assertThat(nativeJars(app, "nvptx")).containsExactly("javacpp linux-x86_64", "llvm linux-x86_64");
        assertThat(jars(app, "hip"))
                .anyMatch(jar -> jar.startsWith("kiln-runtime-hip"))
                .noneMatch(jar -> jar.matches(".*(llvm|cuda|javacpp).*"));
    }

    private static List<String> jars(Project app, String choice) throws IOException {
        return Files.readAllLines(app.folder().resolve(choice + ".txt"));
    }

    /** Returns each as its library and its platform. */
    private static List<String> nativeJars(Project app, String choice) throws IOException {
        return jars(app, choice).stream()
                .filter(jar -> jar.matches(NATIVE))
                .map(jar -> jar.replaceFirst("-[0-9.-]+-", " ").replace(".jar", ""))
                .sorted()
                .toList();
    }
}
