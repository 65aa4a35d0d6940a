package dev.kiln.nvptx;

import static dev.kiln.nvptx.Compiles.FATBINARY;
import static dev.kiln.nvptx.Compiles.LIBDEVICE;
import static dev.kiln.nvptx.Compiles.NVFATBIN;
import static dev.kiln.nvptx.Compiles.NVJITLINK;
import static dev.kiln.nvptx.Compiles.PTXAS;
import static dev.kiln.nvptx.Compiles.TARGET;
import static dev.kiln.nvptx.Compiles.attribute;
import static dev.kiln.nvptx.Compiles.compile;
import static dev.kiln.nvptx.Compiles.input;
import static dev.kiln.nvptx.Compiles.kernel;
import static dev.kiln.nvptx.Compiles.ptx;
import static dev.kiln.nvptx.Compiles.withToolkit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Finding;
import dev.kiln.target.Format;
import dev.kiln.target.GpuObject;
import dev.kiln.target.InvalidTargetException;
import dev.kiln.target.KernelModule;
import dev.kiln.target.tool.ScratchFolder;
import dev.kiln.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ToolchainTest {
    private static final KernelModule ADD = kernel("%x = load i32, ptr %p\n%y = add i32 %x, 1\nstore i32 %y, ptr %p");
    private static final CompileOptions NO_TOOLS = CompileOptions.defaults();

    // JUnit's own temporary folder logs a warning for each link in it.
    @AutoClose
    private final ScratchFolder scratch = ScratchFolder.create();

    private final Path folder = scratch.path();

    @BeforeAll
    static void noToolkitIsInReach() {
        assumeTrue(System.getenv().containsKey("KILN_TOOLKITS"), "needs KILN_TOOLKITS, which Maven sets");
    }

    private CompileOptions withOnly(String... parts) throws IOException {
        return NO_TOOLS.withToolkit(Compiles.toolkit(Files.createTempDirectory(folder, "cuda"), parts));
    }

    private static String tools(GpuObject object) {
        return object.properties().get(GpuObject.ASSEMBLER) + " "
                + object.properties().get("packer");
    }

    @Test
    void theNamedToolkitsPtxasComesFirst() throws IOException {
        assertThat(tools(compile(ADD, "sm_90", withToolkit()))).isEqualTo("ptxas nvfatbin");
        assertThat(tools(compile(ADD, "sm_90", withOnly(NVJITLINK, FATBINARY)))).isEqualTo("nvjitlink fatbinary");
    }

    @Test
    void aLibraryThatDoesNotLoadGivesWayToTheProgram() throws IOException {
        CompileOptions options = withOnly(PTXAS, FATBINARY);
        Path library = options.toolkit().orElseThrow().resolve(NVFATBIN);
        Files.createDirectories(library.getParent());
        byte[] forAnotherMachine = Files.readAllBytes(Needs.cudaToolkit().resolve(NVFATBIN));
        forAnotherMachine[18] ^= 1;
        Files.write(library, forAnotherMachine);
        assertThat(tools(compile(ADD, "sm_90", options))).isEqualTo("ptxas fatbinary");
    }

    @Test
    void theDefaultFormatFallsBackToPtxWithAWarning() {
        GpuObject object = compile(ADD, "sm_90", NO_TOOLS);
        assertThat(object.format()).isEqualTo(Format.ASSEMBLY);
        assertThat(object.warnings()).singleElement().asString().contains("is PTX", "cuda-nvcc-tools");
    }

    @ParameterizedTest
    @ValueSource(strings = {PTXAS, NVJITLINK})
    void aChipThatTheToolkitLacksGivesPtxUnlessAFormatIsNamed(String assembler) throws IOException {
        CompileOptions options = withOnly(assembler, FATBINARY);
        GpuObject object = compile(ADD, "sm_70", options);
        assertThat(object.format()).isEqualTo(Format.ASSEMBLY);
        assertThat(object.warnings()).singleElement().asString().contains("is PTX", "CUDA 9.0 to 12.9");
        for (Format format : List.of(Format.BINARY, Format.FATBIN)) {
            assertThatThrownBy(() -> compile(ADD, "sm_70", options.withFormat(format)))
                    .hasMessageContaining("cannot assemble for sm_70");
        }
    }

    @Test
    void aNamedFormatOrAssemblerNeverFallsBack() throws IOException {
        for (Format format : List.of(Format.BINARY, Format.FATBIN)) {
            assertThatThrownBy(() -> compile(ADD, "sm_90", NO_TOOLS.withFormat(format)))
                    .isInstanceOf(CompileException.class)
                    .hasMessageContainingAll("Searched", "KILN_TOOLKITS", "cuda-nvcc-tools");
        }
        for (CompileOptions options : List.of(NO_TOOLS, withOnly(PTXAS, FATBINARY))) {
            assertThatThrownBy(() -> compile(ADD, "sm_90", options.withAssembler("nvjitlink")))
                    .isInstanceOf(CompileException.class)
                    .hasMessageContaining("libnvjitlink");
        }
    }

    @Test
    void refusesAnUnknownAssemblerAndAMissingToolkit() {
        assertThatThrownBy(() -> ptx(ADD, "sm_90", NO_TOOLS.withAssembler("ptxa")))
                .isInstanceOf(InvalidTargetException.class)
                .hasMessageContainingAll("Did you mean 'ptxas'", "auto, nvjitlink, ptxas");
        assertThatThrownBy(() -> ptx(ADD, "sm_90", NO_TOOLS.withToolkit(folder.resolve("absent"))))
                .isInstanceOf(CompileException.class)
                .hasMessageContaining("absent");
    }

    @Test
    void onlyMathNeedsLibdevice() throws IOException {
        CompileOptions options = withOnly(PTXAS, FATBINARY);
        KernelModule sine =
                kernel("%x = load float, ptr %p\n%y = call float @llvm.sin.f32(float %x)\nstore float %y, ptr %p");
        assertThatThrownBy(() -> compile(sine, "sm_90", options))
                .isInstanceOf(CompileException.class)
                .hasMessageContainingAll(
                        "__nv_sinf",
                        "libdevice",
                        options.toolkit().orElseThrow().toString(),
                        "cuda-nvvm-tools");
        assertThat(compile(ADD, "sm_90", options).format()).isEqualTo(Format.FATBIN);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ptxas", "nvjitlink"})
    void saysWhatAToolOfTheWrongAgeLacks(String assembler) {
        CompileOptions options = withToolkit().withAssembler(assembler);
        assertThatThrownBy(() -> compile(ADD, "sm_70", options))
                .isInstanceOf(CompileException.class)
                .hasMessageContainingAll("cannot assemble for sm_70", "CUDA 9.0 to 12.9");
        KernelModule future =
                KernelModule.of("ptx", "k.ptx", ptx(ADD, "sm_90").replace(".version 7.8", ".version 9.9"));
        assertThatThrownBy(() -> compile(future, "sm_90", options))
                .isInstanceOf(CompileException.class)
                .hasMessageContainingAll("k.ptx", "PTX 9.9 needs CUDA 13.9", "current version is '9.");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ptxas", "nvjitlink"})
    void aWarningDoesNotRepeatItsLabel(String assembler) {
        CompileOptions options = withToolkit().withAssembler(assembler).withToolOptions(List.of("--maxrregcount=8"));
        assertThat(compile(ADD, "sm_90", options).warnings())
                .singleElement()
                .asString()
                .contains("lower bound")
                .doesNotContain("warning");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ptxas", "nvjitlink"})
    void optionsReachTheAssemblerAndItsLogReachesTheUser(String assembler) {
        CompileOptions options = withToolkit().withAssembler(assembler);
        assertThat(compile(ADD, "sm_90", options.withToolOptions(List.of("-v", "-O1")))
                        .warnings())
                .singleElement()
                .asString()
                .contains("registers")
                .doesNotContain("redefinition");
        assertThat(compile(ADD, "sm_90,collect-compiler-diagnostics", options).warnings())
                .hasSize(1);
        assertThat(compile(ADD, "sm_90,O=0", options.withFormat(Format.BINARY)).size())
                .isNotEqualTo(compile(ADD, "sm_90,O=0,ptxas-cmd-options=-O3", options.withFormat(Format.BINARY))
                        .size());
        assertThatThrownBy(() -> compile(ADD, "sm_90,ptxas-cmd-options=--nonsense", options))
                .isInstanceOf(CompileException.class)
                .hasMessageContaining("Unknown option");
        assertThatThrownBy(() -> compile(ADD, "sm_90", options.withToolOptions(List.of("--version"))))
                .isInstanceOf(CompileException.class)
                .hasMessageContaining("--version");
    }

    @Test
    void whatAToolLacksIsNotReadFromItsMessages() throws IOException {
        Path ptxas = Files.createDirectories(folder.resolve("bin")).resolve("ptxas");
        String silent = "exec '" + Needs.cudaToolkit().resolve(PTXAS) + "' \"$@\" >/dev/null 2>&1\n";
        Files.writeString(ptxas, "#!" + Needs.tool("sh") + "\n" + silent);
        assertThat(ptxas.toFile().setExecutable(true)).isTrue();
        CompileOptions options = NO_TOOLS.withToolkit(folder).withFormat(Format.BINARY);
        KernelModule unlisted = kernel("call void asm sideeffect \"{ .reg .b32 r; .reg .b64 d; .reg .pred t;"
                + " cp.async.ca.shared.global [r], [d], 4, t; }\", \"\"()");

        assertThat(compile(unlisted, "sm_80", options).properties()).containsEntry("ptx-version", "7.5");
        assertThatThrownBy(() -> compile(ADD, "sm_70", options)).hasMessageContaining("cannot assemble for sm_70");
        assertThatThrownBy(() -> compile(ADD, "sm_90,features=+ptx99", options))
                .hasMessageContaining("needs CUDA 13.9");
        assertThatThrownBy(() -> compile(kernel("call void asm sideeffect \"nonsense;\", \"\"()"), "sm_90", options))
                .isInstanceOf(CompileException.class)
                .hasMessageNotContaining("CUDA");
    }

    @Test
    void stopsAToolThatHangs() throws IOException {
        Path ptxas = Files.createDirectories(folder.resolve("bin")).resolve("ptxas");
        Files.writeString(ptxas, "#!" + Needs.tool("sh") + "\nsleep 600\n");
        assertThat(ptxas.toFile().setExecutable(true)).isTrue();
        CompileOptions options = NO_TOOLS.withToolkit(folder).withFormat(Format.BINARY);
        assertThatThrownBy(() -> compile(ADD, "sm_90", options.withTimeout(Duration.ofMillis(200))))
                .isInstanceOf(CompileException.class)
                .hasMessageContaining("did not finish");
    }

    @Test
    void worksFromAnOddPath() throws IOException {
        Path odd = folder.resolve("-é 核, cuda");
        CompileOptions options = NO_TOOLS.withToolkit(Compiles.toolkit(odd, PTXAS, FATBINARY, NVJITLINK, LIBDEVICE));
        for (String assembler : List.of("ptxas", "nvjitlink")) {
            assertThat(tools(compile(input("mlir22-gelu.ll"), "sm_90", options.withAssembler(assembler))))
                    .isEqualTo(assembler + " fatbinary");
        }
    }

    @Test
    void theFingerprintFollowsEachFileThatIsUsed() throws IOException {
        for (String part : List.of(PTXAS, FATBINARY, NVJITLINK, NVFATBIN, LIBDEVICE)) {
            CompileOptions options = withOnly();
            Path file = options.toolkit().orElseThrow().resolve(part);
            Files.createDirectories(file.getParent());
            String absent = TARGET.fingerprint(attribute("sm_90"), options);
            Files.writeString(file, "one");
            String first = TARGET.fingerprint(attribute("sm_90"), options);
            assertThat(TARGET.fingerprint(attribute("sm_90"), options)).isEqualTo(first);
            Files.writeString(file, "another");
            assertThat(List.of(absent, first, TARGET.fingerprint(attribute("sm_90"), options)))
                    .as(part)
                    .doesNotHaveDuplicates();
        }
    }

    @Test
    void theDoctorSaysHowToGetEachMissingPart() {
        assertThat(TARGET.diagnose(NO_TOOLS).stream().filter(finding -> !finding.isFound()))
                .hasSize(5)
                .allMatch(finding -> finding.remedy().orElseThrow().contains("conda install"));
        assertThat(TARGET.diagnose(withToolkit())).allMatch(Finding::isFound);
    }
}
