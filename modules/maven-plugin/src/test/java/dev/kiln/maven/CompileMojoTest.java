package dev.kiln.maven;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.kiln.runtime.Device;
import dev.kiln.runtime.Devices;
import dev.kiln.runtime.spi.PrebuiltKernels;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.GpuBinary;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelModule;
import dev.kiln.target.KilnException;
import dev.kiln.target.TargetAttribute;
import dev.kiln.testing.Inputs;
import dev.kiln.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.apache.maven.plugin.AbstractMojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompileMojoTest {
    private static final String APP = """
            import dev.kiln.gpu.Gpu;
            class App {
                static void scale(float[] x) { x[Gpu.globalIdX()] *= Helper.factor(); }
                static void unreferenced(int[] x) { x[Gpu.globalIdX()] = 1; }
                static void use(dev.kiln.runtime.Device device, int n) {
                    device.kernel(App::scale);
                    device.kernel((int[] x) -> x[Gpu.globalIdX()] = n);
                }
            }
            """;
    private static final String MODELS = """
            import dev.kiln.runtime.*;
            public class Models implements java.util.function.BiFunction<Device, String, Integer> {
                interface Op { int of(int x); }
                record Add(int k) implements Op { public int of(int x) { return x + k; } }
                record Negate() implements Op { public int of(int x) { return -x; } }
                record Layer(int bias) { void forward(int[] x) { x[0] += bias; } }
                static void sized(int n, int[] x) { x[0] = new int[n].length; }
                static void map(Op op, int[] x) { x[0] = op.of(x[0]); }
                static void warmUp(Device device) {
                    device.withConstant(0, 2).kernel(Models::sized);
                    device.withConstant(0, 5).kernel(Models::sized);
                    try (var x = device.upload(new int[1])) {
                        device.kernel(Models::map).prepare(Grid.blocks(1), new Add(0), x);
                    }
                }
                public Integer apply(Device device, String what) {
                    Grid one = Grid.blocks(1);
                    try (var x = device.upload(new int[] {3})) {
                        switch (what) {
                            case "layer" -> device.kernel(new Layer(10)::forward).launch(one, x);
                            case "add" -> device.kernel(Models::map).launch(one, new Add(7), x);
                            case "negate" -> device.kernel(Models::map).launch(one, new Negate(), x);
                            default -> device.withConstant(0, Integer.valueOf(what)).kernel(Models::sized).launch(one, x);
                        }
                        return x.toIntArray()[0];
                    }
                }
            }
            """;
    private static final TargetAttribute SM_90 = TargetAttribute.parse("nvptx:sm_90");

    @TempDir
    Path project;

    private final CompileMojo mojo = new CompileMojo();
    private Path classes;
    private Path kernels;

    @BeforeEach
    void configure() throws IOException {
        classes = Files.createDirectories(project.resolve("classes"));
        kernels = Files.createDirectories(project.resolve("kernels"));
        mojo.targets = List.of("sm_90", "gfx942");
        mojo.sourceDirectory = kernels.toFile();
        mojo.outputDirectory = classes.toFile();
        mojo.workDirectory = project.resolve("work").toFile();
        mojo.classPath = List.of(classes.toString());
    }

    @Test
    void compilesReferencedAndListedMethodsAndFiles() throws IOException, AbstractMojoExecutionException {
        javac("return 2f;");
        Inputs.copy("portable-block-sum.ll", Files.createDirectories(kernels.resolve("sums")));
        Files.writeString(kernels.resolve("common.h"), "not a kernel");
        mojo.methods = List.of("App#unreferenced");
        mojo.execute();

        assertThat(resources()).hasSize(4);
        assertThat(GpuBinary.read(classes.resolve("META-INF/kiln/sums/portable-block-sum.kiln"))
                        .objects())
                .extracting(object -> object.target().chip())
                .containsExactly("sm_90", "gfx942");
        assertThat(prebuilt(SM_90, CompileOptions.defaults())).isPresent();
        assertThat(prebuilt(SM_90.withFlag("fast", true), CompileOptions.defaults()))
                .isEmpty();
        assertThat(prebuilt(SM_90, CompileOptions.defaults().withChecks(false))).isEmpty();
    }

    @Test
    void aProgramThatAsksForLineInformationTakesOnlyKernelsThatHaveIt()
            throws IOException, AbstractMojoExecutionException {
        CompileOptions lines = CompileOptions.defaults().withLineInfo(true);
        javac("return 2f;");
        mojo.execute();
        assertThat(prebuilt(SM_90, lines)).isEmpty();
        mojo.lineInfo = true;
        mojo.execute();
        assertThat(prebuilt(SM_90, lines).orElseThrow().objects().getFirst().properties())
                .containsKey("line-info");
        assertThat(prebuilt(SM_90, CompileOptions.defaults())).isPresent();
    }

    @Test
    void prefersPtxas() throws IOException, AbstractMojoExecutionException {
        Needs.tool("ptxas");
        javac("return 2f;");
        mojo.execute();
        assertThat(prebuilt(SM_90, CompileOptions.defaults())
                        .orElseThrow()
                        .objects()
                        .getFirst()
                        .properties())
                .containsEntry(GpuObject.ASSEMBLER, "ptxas");
    }

    @Test
    void aChangedHelperRetiresThePrebuiltKernelUntilTheNextBuild() throws IOException, AbstractMojoExecutionException {
        javac("return 2f;");
        mojo.execute();
        GpuBinary before = prebuilt(SM_90, CompileOptions.defaults()).orElseThrow();
        javac("return 3f;");
        assertThat(prebuilt(SM_90, CompileOptions.defaults())).isEmpty();
        mojo.execute();
        assertThat(prebuilt(SM_90, CompileOptions.defaults()).orElseThrow()).isNotEqualTo(before);
    }

    @Test
    void leavesWhatIsUnchangedAndRemovesOnlyItsOwnStaleFiles() throws IOException, AbstractMojoExecutionException {
        Path source = Inputs.copy("portable-block-sum.ll", kernels);
        mojo.execute();
        Path binary = Files.setLastModifiedTime(resources().getFirst(), FileTime.fromMillis(0));
        mojo.execute();
        assertThat(Files.getLastModifiedTime(binary).toMillis()).isZero();

        Path users = Files.writeString(binary.resolveSibling("mine.kiln"), "");
        Files.delete(source);
        mojo.execute();
        assertThat(resources()).containsExactly(users);
    }

    @Test
    void everyKernelErrorFailsTheBuildWithFileAndLine() throws IOException {
        javac("\nreturn new StringBuilder().length();");
        Files.writeString(kernels.resolve("broken.ll"), "\n\nnonsense");
        assertThatExceptionOfType(MojoFailureException.class)
                .isThrownBy(mojo::execute)
                .withMessageContainingAll("Helper.java:2", "broken.ll:3");
    }

    @Test
    void anUnknownTargetOrMethodFailsTheBuild() {
        mojo.methods = List.of("App#absent");
        assertThatExceptionOfType(MojoFailureException.class)
                .isThrownBy(mojo::execute)
                .withMessageContaining("App#absent");
        mojo.targets = List.of("sm_91");
        assertThatExceptionOfType(MojoFailureException.class)
                .isThrownBy(mojo::execute)
                .withMessageContaining("sm_91");
    }

    @Test
    void objectsAndConstantsRunWithNoCompiler() throws Exception {
        compile("Models", MODELS);
        mojo.targets = List.of("host");
        mojo.warmUps = List.of("Models#warmUp");
        mojo.execute();

        try (var loader = WarmUpRunner.loader(mojo.classPath);
                Device device = Devices.load()
                        .withResolvers(List.of(new PrebuiltKernels()))
                        .open("host")) {
            @SuppressWarnings("unchecked")
            var run = (BiFunction<Device, String, Integer>)
                    loader.loadClass("Models").getConstructor().newInstance();
            assertThat(run.apply(device, "layer")).isEqualTo(3 + 10);
            assertThat(run.apply(device, "2")).isEqualTo(2);
            assertThat(run.apply(device, "5")).isEqualTo(5);
            assertThat(run.apply(device, "add")).isEqualTo(3 + 7);
            for (String other : List.of("3", "negate")) {
                assertThatExceptionOfType(KilnException.class)
                        .isThrownBy(() -> assertThat(run.apply(device, other)).isNull())
                        .withMessageContaining("no compiler is installed");
            }
        }
    }

    @Test
    void whatOnlyALaunchKnowsIsLeftForRunTime() throws IOException, AbstractMojoExecutionException {
        compile("Models", MODELS);
        mojo.execute();
        assertThat(resources()).singleElement().asString().contains("Models$Layer");

        mojo.warmUps = List.of("Models#absent");
        assertThatExceptionOfType(MojoFailureException.class)
                .isThrownBy(mojo::execute)
                .withMessageContaining("Models#absent");
    }

    @Test
    void viewsNeedNoWarmUpUnlessTheirRecordsAreErased() throws IOException, AbstractMojoExecutionException {
        compile("Views", """
                import dev.kiln.gpu.*;
                class Views {
                    record Point(int x) {}
                    record Flat(IntView a, IntView2D b) { void run() { a.set(0, b.get(0, 0)); } }
                    record Cloud(RecordView<Point> points) { void run() { points.set(0, new Point(1)); } }
                    static void declared(RecordView<Point> points) { new Cloud(points).run(); }
                    static void use(dev.kiln.runtime.Device device, Flat flat, Cloud cloud, RecordView<Point> points) {
                        device.kernel(flat::run);
                        device.kernel(cloud::run);
                        device.kernel(Views::declared);
                        device.kernel(() -> declared(points));
                    }
                }
                """);
        mojo.execute();
        assertThat(resources())
                .map(file -> classes.relativize(file).toString().replaceAll(".*methods.|-.*", ""))
                .containsExactlyInAnyOrder("Views$Flat/run", "Views/declared");
    }

    private void compile(String name, String text) throws IOException {
        Path source = Files.writeString(project.resolve(name + ".java"), text);
        String[] arguments = {
            "-proc:none", "-d", classes.toString(), "-sourcepath", project.toString(), source.toString()
        };
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments))
                .isZero();
    }

    private void javac(String factor) throws IOException {
        compile("Helper", "class Helper { static float factor() { " + factor + " } }");
        compile("App", APP);
    }

    private Optional<GpuBinary> prebuilt(TargetAttribute target, CompileOptions options) throws IOException {
        try (var loader = RecordingLoader.of(mojo.classPath)) {
            var module = KernelModule.of("class", "App", new byte[0])
                    .withKernel("App#scale([F)V")
                    .withClassLoader(loader);
            return new PrebuiltKernels().resolve(module, target, options);
        }
    }

    private List<Path> resources() throws IOException {
        try (Stream<Path> files = Files.walk(classes)) {
            return files.filter(file -> file.toString().endsWith(".kiln")).toList();
        }
    }
}
