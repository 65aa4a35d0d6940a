package dev.kiln.e2e.javakernels;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Kiln;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Diagnostic;
import dev.kiln.target.KernelModule;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.FileTime;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a kernel was made from changes while the JVM runs. */
class StaleCodeTest extends OnDevice {
    private static final String CALLER = "public class K { public static void k(int[] out) { out[0] = H.value(); } }";
    private static final int[] TABLE = new int[1];

    static {
        load(1);
    }

    @TempDir
    Path folder;

    private static void load(int value) {
        TABLE[0] = value;
    }

    private static String helper(int value) {
        return "public class H { public static int value() { return " + value + "; } }";
    }

    private Path write(String file, String text) throws IOException {
        Files.createDirectories(folder.resolve(file).getParent());
        return Files.writeString(folder.resolve(file), text);
    }

    private void javac(String name, String text) throws IOException {
        Path source = write(name + ".java", text);
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-proc:none", "-cp", folder.toString(), source.toString()))
                .isZero();
        Files.delete(source);
    }

    private int run(KernelModule module) {
        return runBlock(device.kernel(module), 1, 0)[0];
    }

    private List<Diagnostic> warnings(KernelModule module) {
        return Kiln.compiler()
                .compile(module, device.target(), CompileOptions.defaults())
                .objects()
                .getFirst()
                .warnings();
    }

    static void readsTheTable(int[] out) {
        out[0] = TABLE[0];
    }

    @Test
    void aTableThatIsLoadedAgainIsCopiedAgain() {
        var module = KernelModule.ofMethod(StaleCodeTest.class, "readsTheTable", "([I)V");
        for (int value = 1; value <= 3; value++) {
            load(value);
            assertThat(run(module)).isEqualTo(value);
            assertThat(warnings(module)).singleElement().asString().contains("StaleCodeTest.load(", "may write");
        }
    }

    @Test
    void aHelperBesideAClassFileIsReadAgain() throws IOException {
        javac("H", helper(1));
        javac("K", CALLER);
        var module = KernelModule.read(folder.resolve("K.class"));
        assertThat(run(module)).isEqualTo(1);
        javac("H", helper(2));
        assertThat(run(module)).isEqualTo(2);
    }

    @Test
    void aNewSourceShadowsAnImportOnDemand() throws IOException {
        write("p/H.java", "package p; " + helper(1));
        var module =
                KernelModule.read(write("K.java", "import p.*; " + CALLER.replace("H.value()", "Math.abs(H.value())")));
        assertThat(run(module)).isEqualTo(1);
        write("H.java", helper(2));
        assertThat(run(module)).isEqualTo(2);
        write("Math.java", "class Math { static int abs(int x) { return 10 * x; } }");
        assertThat(run(module)).isEqualTo(20);
    }

    @Test
    void aNewSourceOrAnEarlierClassFileHidesAClassFile() throws IOException {
        javac("late/H", helper(1));
        var module = KernelModule.read(write("K.java", CALLER))
                .withClassPathEntry(folder.resolve("early"))
                .withClassPathEntry(folder.resolve("late"));
        assertThat(run(module)).isEqualTo(1);
        javac("early/H", helper(2));
        assertThat(run(module)).isEqualTo(2);
        write("H.java", helper(3));
        assertThat(run(module)).isEqualTo(3);
    }

    @Test
    void aRunningClassKeepsItsCodeWhenItsFileIsRebuilt() throws Exception {
        javac("H", helper(1));
        javac("K", CALLER);
        try (var loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
            var method = loader.loadClass("K").getMethod("k", int[].class);
            var module = KernelModule.ofMethod(method);
            assertThat(warnings(module)).isEmpty();
            javac("H", helper(2));
            int[] onJvm = new int[1];
            method.invoke(null, (Object) onJvm);
            assertThat(run(module)).isEqualTo(onJvm[0]).isEqualTo(1);
            assertThat(warnings(module)).singleElement().asString().contains("class file of H was rebuilt while");
        }
        try (var loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
            var module = KernelModule.ofMethod(loader.loadClass("K").getMethod("k", int[].class));
            assertThat(run(module)).isEqualTo(2);
            assertThat(warnings(module)).isEmpty();
        }
    }

    @Test
    void aFileThatWasRebuiltBeforeTheFirstCompileGetsAWarning() throws Exception {
        javac("K", CALLER.replace("H.value()", "1"));
        try (var loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
            var module = KernelModule.ofMethod(loader.loadClass("K").getMethod("k", int[].class));
            javac("K", CALLER.replace("H.value()", "2"));
            assertThat(warnings(module).toString().contains("class file of K was rebuilt after this JVM loaded"))
                    .isEqualTo(recordsReads());
        }
    }

    private boolean recordsReads() throws IOException {
        Path probe = write("probe", "x");
        var times = Files.getFileAttributeView(probe, BasicFileAttributeView.class);
        times.setTimes(null, FileTime.fromMillis(0), null);
        Files.readString(probe);
        return times.readAttributes().lastAccessTime().toMillis() > 0;
    }
}
