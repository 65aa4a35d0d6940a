package dev.kiln.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.testing.Run;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the {@link Released} jars, whose kernels each release's Maven plug-in prebuilt, with no compiler on the class path. */
class ReleasedJarTest {
    /** The runtime, its drivers and what they need, as jars or as folders of classes. The host loads code with LLVM. */
    private static final Pattern RUNTIME = Pattern.compile(".*/("
            + "(target-spi|gpu|runtime|runtime-cuda|host|llvm|object-common|object-nvidia)/target/[^/]+"
            + "|(kiln-(target-spi|gpu|runtime|runtime-cuda|host|llvm|object-common|object-nvidia)"
            + "|llvm|cuda|javacpp|slf4j-api|slf4j-simple|juniversalchardet)-\\d[^/]*\\.jar)");

    @TempDir
    Path folder;

    @Test
    void runOnTheHost() throws IOException {
        runAll("host");
    }

    @Test
    @Tag("gpu")
    void runOnAnNvidiaGpu() throws IOException {
        NvidiaGpu.require();
        runAll("cuda");
    }

    private void runAll(String device) throws IOException {
        assertThat(run("prebuilt-0.1.0.jar", "First", device)).startsWith("""
                method: [12.0, 24.0, 36.0]
                record, enum and view: [-5.0, -11.0, -17.0]
                lambda: [-10.0, -22.0, -24.0]
                file: [7.0, 7.0, 7.0]
                Index 2 out of bounds for length 2 at First.java:25""");
        assertThat(run("prebuilt-0.2.0.jar", "Second", device)).isEqualTo("""
                records: [2.0, 4.0, 1.5]
                object: [3.0, 0.0, 7.0]
                constant: [30.0, 0.0, 70.0]
                captured view: [31.0, 1.0, 71.0]
                """);
    }

    private String run(String jar, String main, String device) throws IOException {
        var path = new StringJoiner(File.pathSeparator);
        path.add(Files.write(folder.resolve(jar), Released.bytes(jar)).toString());
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (RUNTIME.matcher(entry).matches()) {
                path.add(entry);
            }
        }
        List<String> command = new ArrayList<>(Run.javaCommand());
        command.addAll(List.of("-cp", path.toString(), "com.example." + main, device));
        Run run = Run.of(Map.of(), command);
        assertThat(run.err()).isEmpty();
        return run.output();
    }
}
