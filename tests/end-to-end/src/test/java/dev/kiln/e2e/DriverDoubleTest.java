package dev.kiln.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Kiln;
import dev.kiln.e2e.cli.Cli;
import dev.kiln.nvptx.NvptxTarget;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.GpuBinary;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import dev.kiln.testing.CHeader;
import dev.kiln.testing.Needs;
import dev.kiln.testing.Run;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the GPU drivers, in child JVMs, on C test doubles that are compiled against the vendors' real headers. */
class DriverDoubleTest {
    static final String ECHO = """
            define void @echo(ptr %out, i8 %a, i64 %b, i16 %c, double %d, i8 %e) "kiln.kernel" {
              store i8 %e, ptr %out
              ret void
            }
            """;

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"preset, the JavaCPP preset", "foreign, java.lang.foreign"})
    void cudaMakesEveryCallRightly(String binding, String described) throws IOException {
        Path library = cuda();
        Path binary = compile("sm_80", CompileOptions.defaults().withToolkit(Needs.cudaToolkit()));

        Run run = Run.java(environment("KILN_CUDA_BINDING", binding), DriverScenario.class, "cuda", library, binary);

        assertThat(run.output())
                .contains(
                        "CUDA binding: " + described,
                        "cuda:0 (Double 0, nvptx:sm_90)",
                        "cuda:1 (Double 1, nvptx:sm_121)");
        assertOnlyTheRefusedGraphWarns(run);
    }

    @Test
    void hipMakesEveryCallRightly() throws IOException {
        Path library = build(CHeader.hip(), "hip.c", "libamdhip64.so.6");
        Path binary = compile("gfx90a", CompileOptions.defaults());

        Run run =
                Run.java(environment("KILN_TOOLKITS", folder.toString()), DriverScenario.class, "hip", library, binary);

        assertThat(run.output())
                .contains(
                        "HIP 6.3",
                        "hip:0 (Double 0, rocdl:gfx90a:sramecc+:xnack-)",
                        "hip:1 (Double 1, rocdl:gfx90a:sramecc+:xnack+)");
        assertOnlyTheRefusedGraphWarns(run);
    }

    private static void assertOnlyTheRefusedGraphWarns(Run run) {
        assertThat(run.err()).hasLineCount(1).contains("The driver refused a graph", "GraphInstantiate");
    }

    @ParameterizedTest
    @CsvSource({
        "DOUBLE_VERSION, 13000, false, the JavaCPP preset",
        "DOUBLE_VERSION, 12040, false, java.lang.foreign (the preset is not used: it needs a driver for CUDA 13)",
        "DOUBLE_INIT, 100, false, sees no GPU",
        "DOUBLE_INIT, 803, true, does not match the driver's kernel module: cuInit failed with error 803",
        "KILN_CUDA_BINDING, jni, true, 'must be auto, preset or foreign'"
    })
    void cudaSaysWhatItFound(String variable, String value, boolean unusable, String finding) throws IOException {
        cuda();

        Run run = Run.java(environment(variable, value), DriverScenario.class, "cuda");

        assertThat(run.output()).contains(finding, "unusable " + unusable);
        assertThat(run.err()).isEmpty();
    }

    @Test
    void cudaAssemblesWhatTheToolkitCannot() throws IOException {
        cuda();
        CompileOptions options = CompileOptions.defaults().withToolkit(Needs.cudaToolkit());
        GpuBinary made = GpuBinary.read(compile("sm_90", options.withFormat(Format.BINARY)));
        Path cubin = Files.write(
                folder.resolve("echo.cubin"), made.objects().getFirst().bytes());

        UnfitToolkit.givesWayToTheDriver(folder, environment("DOUBLE_CUBIN", cubin.toString()));
    }

    @Test
    void theCacheKeyCoversTheDriverBesideAToolkit() throws IOException {
        Path driver = Files.createDirectories(folder.resolve("lib")).resolve("libcuda.so.1");
        Map<String, String> environment =
                environment("KILN_TOOLKITS", Needs.cudaToolkit().toString());

        Files.writeString(driver, "one");
        String before = Run.java(environment, CubinKey.class).output();
        assertThat(Run.java(environment, CubinKey.class).output()).isEqualTo(before);
        Files.writeString(driver, "another");
        assertThat(Run.java(environment, CubinKey.class).output()).isNotEqualTo(before);
    }

    static final class CubinKey {
        private CubinKey() {}

        public static void main(String[] arguments) {
            CompileOptions options = CompileOptions.defaults().withFormat(Format.BINARY);
            System.out.println(new NvptxTarget().fingerprint(TargetAttribute.parse("nvptx:sm_70"), options));
        }
    }

    @Test
    void closedCudaStreamsKeepNoMemory() throws IOException {
        cuda();

        ClosedStreams.keepNoMemory(
                "cuda", environment("KILN_TOOLKITS", Needs.cudaToolkit().toString()));
    }

    @Test
    void theCommandLineTakesTheCpuForAnUnusableGpuOnlyIfTold() throws IOException {
        cuda();
        Path source = Files.writeString(folder.resolve("echo.ll"), ECHO);
        Object[] line = {"run", source, "--print", 0, "i8[1]=0", "i8=1", "i64=2", "i16=3", "f64=4", "i8=5"};
        Map<String, String> environment = environment("DOUBLE_INIT", "803");

        environment.put("KILN_DEVICE", "");
        Cli.fails(Cli.fork(environment, line), 1, "does not match the driver's kernel module", "KILN_DEVICE=host");
        assertThat(Cli.succeeds(Cli.fork(environment, "doctor")))
                .containsOnlyOnce("missing  CUDA driver")
                .contains("Default device: none")
                .doesNotContain("cuda devices");

        environment.put("KILN_DEVICE", "host");
        assertThat(Cli.succeeds(Cli.fork(environment, line))).isEqualToIgnoringNewLines("5");
    }

    @ParameterizedTest
    @ValueSource(strings = {"(cuda-13|javacpp-).*", "cuda-13.*-linux-x86_64.jar"})
    void cudaWorksWithThePresetsJarsExcluded(String excluded) throws IOException {
        cuda();
        String classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(entry -> !new File(entry).getName().matches(excluded))
                .collect(Collectors.joining(File.pathSeparator));
        List<String> command = new ArrayList<>(Run.javaCommand());
        command.addAll(List.of("-cp", classPath, DriverScenario.class.getName(), "cuda"));

        Run run = Run.of(environment("KILN_CUDA_BINDING", "auto"), command);

        assertThat(run.output()).contains("CUDA binding: java.lang.foreign (the preset is not used", "cuda:0");
        assertThat(run.err()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"org.bytedeco.cuda, the JavaCPP preset", "dev.kiln.runtime, does not list org.bytedeco.cuda"})
    void thePresetResolvesOnTheModulePathAndNeverWarns(String alsoNative, String binding) throws IOException {
        cuda();
        String classPath = System.getProperty("java.class.path");
        String modulePath = Stream.of(classPath.split(File.pathSeparator, -1))
                .filter(entry -> !entry.isEmpty() && isModuleOfTheCudaRuntime(entry))
                .collect(Collectors.joining(File.pathSeparator));
        List<String> command = new ArrayList<>(Run.javaCommand());
        command.add("--enable-native-access=dev.kiln.runtime,org.bytedeco.javacpp," + alsoNative);
        // The runtime is the one root, as it is for a program that requires it.
        command.addAll(List.of("-p", modulePath, "--add-modules", "dev.kiln.runtime"));
        command.addAll(List.of("-cp", classPath, DriverScenario.class.getName(), "cuda"));

        Run run = Run.of(environment("KILN_CUDA_BINDING", "auto"), command);

        assertThat(run.output()).contains(binding);
        assertThat(run.err()).isEmpty();
    }

    private static boolean isModuleOfTheCudaRuntime(String entry) {
        String names =
                "dev.kiln.(target|gpu|runtime|cuda|object.(common|nvidia)|natives.cuda)|org.(bytedeco.(cuda|javacpp)|slf4j|jspecify).*|.*juniversalchardet";
        return ModuleFinder.of(Path.of(entry)).findAll().stream()
                .anyMatch(module -> module.descriptor().name().matches(names));
    }

    private Map<String, String> environment(String variable, String value) {
        var environment = new HashMap<String, String>();
        environment.put("LD_LIBRARY_PATH", folder.resolve("lib").toString());
        environment.put("KILN_CUDA_BINDING", "auto");
        environment.put(variable, value);
        return environment;
    }

    private Path compile(String chip, CompileOptions options) {
        Path file = folder.resolve("echo.kiln");
        Kiln.compiler()
                .compile(KernelModule.of("ll", "echo", ECHO), TargetAttribute.parse(chip), options)
                .write(file);
        return file;
    }

    private Path cuda() throws IOException {
        Path library = build(CHeader.cuda(), "cuda.c", "libcuda.so.1");
        // The preset is linked against it.
        Path toolkit = Needs.cudaToolkit();
        Path runtime = toolkit.resolve(Files.exists(toolkit.resolve("lib64")) ? "lib64" : "lib");
        Files.copy(runtime.resolve("libcudart.so.13"), library.resolveSibling("libcudart.so.13"));
        return library;
    }

    private Path build(CHeader header, String source, String soname) throws IOException {
        for (String name : List.of("model.h", "graphs.h", source)) {
            try (InputStream in = getClass().getResourceAsStream("doubles/" + name)) {
                Files.copy(in, folder.resolve(name));
            }
        }
        Path library = Files.createDirectory(folder.resolve("lib")).resolve(soname);
        header.compile(
                "-Wall", "-Werror", "-shared", "-fPIC", "-Wl,-soname," + soname, folder.resolve(source), "-o", library);
        return library;
    }
}
