package dev.kiln.adoption;

import static dev.kiln.adoption.Dist.quietly;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A project whose one dependency is {@code dev.kiln:kiln}, run in each way that docs/packaging.md describes. */
class DependencyTest {
    private static final String UNNAMED = "--enable-native-access=ALL-UNNAMED";
    private static final String NAMED = "--enable-native-access="
            + "dev.kiln.runtime,dev.kiln.host,dev.kiln.nvptx,org.bytedeco.javacpp,org.bytedeco.llvm,org.bytedeco.cuda";
    private static final String SAXPY = "[12.0, 24.0, 36.0]";
    static final String WORKOUT = SAXPY + " 2 1 0.2.0";

    private static final Project APP = Project.copyOf("app");

    @BeforeAll
    static void build() {
        APP.maven("package").output();
    }

    @Test
    void bringsOnlyThisPlatformsNativeJarsAndNoLoggingBackEnd() throws IOException {
        assertThat(APP.dependencies())
                .allMatch(
                        jar -> jar.matches(
                                "(kiln|jspecify|juniversalchardet|slf4j-api)-.*|(llvm|cuda|javacpp)-[0-9.-]+(-linux-x86_64)?\\.jar"))
                .noneMatch(jar -> jar.matches("kiln-(cli|test|conformance).*"));
    }

    @Test
    void runsOnTheClassPath() {
        assertThat(quietly(APP.java(UNNAMED, "-cp", "target/app-1.jar:target/dependency/*", "com.example.Workout")))
                .isEqualTo(WORKOUT);
    }

    @Test
    void runsOnTheModulePath() {
        assertThat(quietly(APP.java(
                        NAMED, "-p", "target/app-1.jar:target/dependency", "-m", "com.example/com.example.Workout")))
                .isEqualTo(WORKOUT);
    }

    @Test
    void runsFromAShadedJar() {
        assertThat(quietly(APP.java("-jar", "target/app-1-shaded.jar"))).isEqualTo(SAXPY);
        assertThat(quietly(APP.java(UNNAMED, "-cp", "target/app-1-shaded.jar", "com.example.Workout")))
                .isEqualTo(WORKOUT);
    }

    @Test
    void runsUnderTwoClassLoadersAtOnceAndLeavesNoThread() {
        // With nothing unpacked yet, the two also race to do that.
        String unpacked = "-Dorg.bytedeco.javacpp.cachedir=" + Dist.WORK.resolve("javacpp");
        Path tests = Path.of("target/test-classes").toAbsolutePath();
        String output = quietly(APP.java(
                UNNAMED, unpacked, "-cp", tests, TwoLoaders.class.getName(), "target/classes", "target/dependency"));
        assertThat(output.lines()).containsExactly(WORKOUT, WORKOUT, WORKOUT, "threads: []");
    }

    @Test
    void aMacGetsItsOwnNativeJarsOrBuildsForLinux() throws IOException {
        assertThat(APP.nativeJarsOnAMac()).hasSize(2).allMatch(jar -> jar.contains(":macosx-arm64:"));
        assertThat(Project.copyOf("other-platform").nativeJarsOnAMac())
                .hasSize(3)
                .allMatch(jar -> jar.contains(":linux-x86_64:"));
    }
}
