package dev.kiln.llvm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.llvm.internal.Llvm;
import dev.kiln.testing.Needs;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.bytedeco.javacpp.Loader;
import org.bytedeco.llvm.global.clang;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Mesa, PoCL and others bring a libLLVM of their own. Whichever loads first, both must work. */
@EnabledOnOs(OS.LINUX)
class BesideAnotherLlvmTest {
    /** RTLD_NOW and RTLD_GLOBAL, under which the libraries see the most of each other. */
    private static final int GLOBAL = 0x102;

    /** Takes a library, dlopen's flags and whether Kiln goes first. Prints both results, and the libraries that are mapped. */
    static final class Both {
        private static final String IR = """
                define void @%s(i32* %%out, i32 %%x) "kiln.kernel" {
                  %%none = sub i32 %%x, %%x
                  %%sum = add i32 %%none, %d
                  store i32 %%sum, i32* %%out
                  ret void
                }
                """;

        private Both() {}

        public static void main(String[] arguments) throws Throwable {
            if (Boolean.parseBoolean(arguments[2])) {
                var _ = kiln();
            }
            var other = new OtherLlvm(arguments[0], Integer.parseInt(arguments[1]));
            var _ = other.compile(IR.formatted("theirs", 1));
            System.out.println(kiln());
            System.out.println(other.compile(IR.formatted("theirs", 4321)));
            Files.readAllLines(Path.of("/proc/self/maps")).stream()
                    .filter(line -> line.contains("/libLLVM"))
                    .map(line -> "mapped " + line.substring(line.indexOf('/')))
                    .distinct()
                    .forEach(System.out::println);
        }

        private static String kiln() {
            return new PlainTarget(PlainTarget.NVPTX)
                    .assembly(PlainTarget.ir(IR.formatted("ours", 1234)), PlainTarget.ASSEMBLY);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aNewerOne(boolean kilnFirst) {
        var _ = Needs.tool("opt-22");
        bothWork(Path.of("libLLVM.so.22.1"), kilnFirst);
    }

    /** GCC marks template statics as unique, and the dynamic linker merges those whatever their version. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void oneThatGccBuilt(boolean kilnFirst) throws IOException {
        try (var files = Files.newDirectoryStream(Needs.rocmToolkit().resolve("lib"), "libLLVM.so.*")) {
            bothWork(files.iterator().next(), kilnFirst);
        }
    }

    /** The preset's own file has the soname and the symbol version of every other LLVM 20.1. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void oneOfTheSameRelease(boolean kilnFirst) throws IOException {
        String resource = "/org/bytedeco/llvm/" + Loader.getPlatform() + "/libLLVM.so";
        bothWork(Loader.cacheResource(Both.class, resource).toPath(), kilnFirst);
    }

    /** Opens a library, and then compiles with Kiln. */
    static final class AfterOpening {
        private AfterOpening() {}

        public static void main(String[] arguments) throws Throwable {
            var _ = OtherLlvm.open(arguments[0], GLOBAL);
            System.out.println(Both.kiln());
        }
    }

    /** A library that has LLVM linked in, or instantiates its templates, exports the same names with no version. */
    @Test
    void aLibraryWithSomeOfItsSymbols(@TempDir Path folder) throws IOException {
        Path source = Files.writeString(folder.resolve("other.c"), """
                #include <stdlib.h>
                void LLVMContextCreate(void) { exit(3); }
                static void method(void) { exit(4); }
                void (*_ZTVN4llvm18raw_string_ostreamE[32])(void) = {[0 ... 31] = method};
                void (*_ZTVN4llvm19raw_svector_ostreamE[32])(void) = {[0 ... 31] = method};
                """);
        Path library = folder.resolve("libother.so");
        var _ = Run.of(Needs.tool("gcc"), "-shared", "-fPIC", source, "-o", library)
                .output();

        assertThat(Run.java(Map.of(), AfterOpening.class, library).output()).contains(".entry ours(", "1234");
    }

    /** Compiles with Kiln, and then uses the preset's libclang. Says before and after whether that is mapped. */
    static final class ThenClang {
        private ThenClang() {}

        public static void main(String[] arguments) throws IOException {
            var _ = Both.kiln();
            printMapped();
            System.out.println(clang.clang_getClangVersion().getString());
            clang.clang_disposeIndex(clang.clang_createIndex(0, 0));
            printMapped();
            System.out.println(Both.kiln());
        }

        private static void printMapped() throws IOException {
            String maps = Files.readString(Path.of("/proc/self/maps"));
            System.out.println(
                    "libclang " + maps.contains("/libclang.so") + ", public libLLVM " + maps.contains("/libLLVM.so\n"));
        }
    }

    /** libclang needs libLLVM under its public name, and JavaCPP takes that library for loaded once Kiln's is. */
    @Test
    void thePresetsClangAfterKiln() {
        assertThat(Run.java(Map.of(), ThenClang.class).output())
                .containsSubsequence(
                        "libclang false, public libLLVM false",
                        "clang version " + Llvm.VERSION,
                        "libclang true, public libLLVM true",
                        ".entry ours(",
                        "1234");
    }

    private static void bothWork(Path library, boolean kilnFirst) {
        Run run = Run.java(Map.of(), Both.class, library, GLOBAL, kilnFirst);

        assertThat(run.output()).containsSubsequence(".entry ours(", "1234", ".func theirs(", "4321");
        assertThat(run.err()).isEmpty();
        List<String> mapped =
                run.out().lines().filter(line -> line.startsWith("mapped ")).toList();
        assertThat(mapped).hasSize(2);
    }
}
