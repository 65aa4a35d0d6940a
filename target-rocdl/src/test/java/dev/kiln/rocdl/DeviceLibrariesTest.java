package dev.kiln.rocdl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.kiln.object.amd.Chip;
import dev.kiln.object.amd.CodeObject;
import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Finding;
import dev.kiln.target.GpuObject;
import dev.kiln.target.Stage;
import dev.kiln.testing.Needs;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DeviceLibrariesTest {
    private static final String SINE = Amd.kernel(Amd.apply("llvm.sin.f32", "float", 1));

    @TempDir
    Path folder;

    private static CompileOptions with(String source) {
        Path root = source.equals("conda") ? Needs.rocmToolkit() : Path.of("/usr");
        CompileOptions options = Amd.HSACO.withToolkit(root);
        assumeTrue(DeviceLibraries.diagnose(options).isFound(), "needs rocm-device-libs; .ci/run installs it");
        return options;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            debian | gfx90a:xnack+
            debian | gfx942
            debian | gfx1201,fast
            debian | gfx1100,O=0
            conda  | gfx942
            conda  | gfx900,O=0
            conda  | gfx1100,wave64,daz
            conda  | gfx12-generic
            """)
    void mathLinksInBothPrecisions(String source, String target) {
        var body = new StringBuilder();
        for (String function : List.of("tanh", "exp", "pow", "sin")) {
            int arity = function.equals("pow") ? 2 : 1;
            body.append(Amd.apply("llvm." + function + ".f32", "float", arity));
            body.append(Amd.apply("llvm." + function + ".f64", "double", arity));
        }

        assertLinks(Amd.kernel(body.toString()), target, with(source));
    }

    @ParameterizedTest
    @ValueSource(strings = {"debian", "conda"})
    void theRestOfTheMathLinks(String source) {
        var body = new StringBuilder(Amd.apply("llvm.atan2.f32", "float", 2));
        for (String function : List.of("cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "exp10", "log10")) {
            body.append(Amd.apply("llvm." + function + ".f16", "half", 1));
        }
        body.append("""
                %x = load volatile double, ptr %p
                %n = load volatile i32, ptr %p
                %power = call double @llvm.powi.f64.i32(double %x, i32 %n)
                %scaled = call double @llvm.ldexp.f64.i32(double %power, i32 %n)
                %rest = frem double %scaled, %x
                store double %rest, ptr %p
                """);

        assertLinks(Amd.kernel(body.toString()), "gfx1030", with(source));
    }

    @ParameterizedTest
    @CsvSource({"debian, gfx942", "debian, gfx1100", "conda, gfx942", "conda, gfx1201"})
    void theHeapAndHipsPrintingComeFromOckl(String source, String target) {
        String ir = "declare ptr @malloc(i64)\ndeclare void @free(ptr)\ndeclare i64 @__ockl_printf_begin(i64)\n"
                + Amd.kernel("""
                        %memory = call ptr @malloc(i64 16)
                        store volatile ptr %memory, ptr %p
                        call void @free(ptr %memory)
                        call i64 @__ockl_printf_begin(i64 0)
                        """);

        assertLinks(ir, target, with(source));
    }

    @Test
    void theLibrariesSeeTheSameSettingsAsTheBackEnd() {
        var body = new StringBuilder();
        var declarations = new StringBuilder();
        for (String name :
                List.of("ISA_version", "wavefrontsize_log2", "wavefrontsize64", "daz_opt", "finite_only_opt")) {
            declarations.append("@__oclc_" + name + " = external addrspace(4) constant i8\n");
            body.append("load volatile i8, ptr addrspace(4) @__oclc_" + name + "\n");
        }
        List<String> linked = new ArrayList<>();
        CompileOptions options = Amd.HSACO.withStageListener(Stage.LINKED, (_, _, text) -> linked.add(text));

        Amd.compile(declarations + Amd.kernel(body.toString()), "gfx1101,daz", options);

        assertThat(linked.getFirst().replace(" = internal addrspace(4) constant", ""))
                .contains(
                        "ISA_version i32 11001",
                        "wavefrontsize_log2 i32 5",
                        "wavefrontsize64 i8 0",
                        "daz_opt i8 1",
                        "finite_only_opt i8 0");
    }

    @ParameterizedTest
    @ValueSource(strings = {"90a", "90c", "942", "950", "1036", "1201", "9-4-generic", "10-1-generic", "11-generic"})
    void theIsaVersionIsRocms(String chip) {
        Path file = Needs.rocmToolkit().resolve("lib/amdgcn/bitcode/oclc_isa_version_" + chip + ".bc");

        assertThat(Run.of(Needs.tool("llvm-dis-22"), file, "-o", "-").output())
                .containsPattern(Pattern.quote(
                        "constant i32 " + Chip.named("gfx" + chip).orElseThrow().isaVersion() + ","));
    }

    @Test
    void withNoLibraryTheErrorListsThePlacesAndThePackage() {
        CompileOptions options = Amd.HSACO.withToolkit(folder);

        assertThatThrownBy(() -> Amd.compile(SINE, "gfx942", options))
                .isInstanceOf(CompileException.class)
                .hasMessageContainingAll("__ocml_sin_f32", "ocml.bc", folder.toString(), "rocm-device-libs");
        assertThat(Amd.TARGET.diagnose(options)).map(Finding::isFound).containsExactly(true, false);
    }

    @Test
    void aToolkitThatDoesNotExistIsAnError() {
        assertThatThrownBy(() -> Amd.compile(Amd.BLOCK_SUM, "gfx942", Amd.HSACO.withToolkit(folder.resolve("gone"))))
                .hasMessageContaining("does not exist");
    }

    @Test
    void aDamagedLibraryIsAnErrorAndChangesTheFingerprint() throws IOException {
        CompileOptions options = Amd.HSACO.withToolkit(folder);
        String before = Amd.TARGET.fingerprint(Amd.normalize("gfx942"), options);

        Files.writeString(
                Files.createDirectories(folder.resolve("amdgcn/bitcode")).resolve("ocml.bc"), "BC");

        assertThat(Amd.TARGET.fingerprint(Amd.normalize("gfx942"), options)).isNotEqualTo(before);
        assertThatThrownBy(() -> Amd.compile(SINE, "gfx942", options))
                .isInstanceOf(CompileException.class)
                .hasMessageContaining("ocml.bc");
    }

    /** No ROCm 7 is packaged where the tests' tools come from, so ROCm 6's libraries are rewritten by LLVM 22. */
    private Path newerRocm() throws IOException {
        Path bitcode = Files.createDirectories(folder.resolve("rocm 7/amdgcn/bitcode"));
        for (String name : List.of("ocml.bc", "ockl.bc")) {
            Path old = Needs.rocmToolkit().resolve("lib/amdgcn/bitcode").resolve(name);
            Run.of(
                            Needs.tool("opt-22"),
                            "-passes=function-attrs,instcombine<no-verify-fixpoint>",
                            old,
                            "-o",
                            bitcode.resolve(name))
                    .output();
        }
        return folder.resolve("rocm 7");
    }

    @ParameterizedTest
    @CsvSource({"llvm-dis, llvm/bin", "clang, lib/llvm/bin"})
    void newerLibrariesAreReadWithTheirInstallationsTools(String tool, String place) throws IOException {
        Path root = newerRocm();
        Path link = Files.createSymbolicLink(
                Files.createDirectories(root.resolve(place)).resolve(tool), Needs.tool(tool + "-22"));
        CompileOptions options = Amd.HSACO.withToolkit(root);
        String body = Amd.apply("llvm.sin.f32", "float", 1) + Amd.apply("llvm.tan.f64", "double", 1)
                + "%memory = call ptr @malloc(i64 16)\nstore volatile ptr %memory, ptr %p";

        assertThat(DeviceLibraries.diagnose(options).detail()).startsWith(root.toString());
        assertLinks("declare ptr @malloc(i64)\n" + Amd.kernel(body), "gfx942", options);
        // JUnit warns of each link that it has to delete.
        Files.delete(link);
    }

    @Test
    void librariesThatCannotBeReadAreNotFound() throws IOException {
        CompileOptions options = Amd.HSACO.withToolkit(newerRocm());

        assertThat(DeviceLibraries.diagnose(options))
                .matches(finding -> !finding.isFound())
                .asString()
                .contains("LLVM 22", "llvm-dis");
        assertThatThrownBy(() -> Amd.compile(SINE, "gfx942", options))
                .isExactlyInstanceOf(CompileException.class)
                .hasMessageContainingAll("__ocml_sin_f32", "ocml.bc", "LLVM 22", "rocm-llvm");
    }

    private static void assertLinks(String ir, String target, CompileOptions options) {
        GpuObject object = Amd.compile(ir, target, options);

        assertThat(CodeObject.read(object.bytes(), target).undefinedSymbols()).isEmpty();
        assertThat(object.warnings()).isEmpty();
    }
}
