package dev.kiln.e2e.inputs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Kiln;
import dev.kiln.compiler.Compiler;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.GpuBinary;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelModule;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.TargetAttribute;
import dev.kiln.testing.Needs;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SamplesCompileTest {
    private static final CompileOptions BINARY = CompileOptions.defaults().withFormat(Format.BINARY);

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_NONE, names = "CLANG_22_AMD.*")
    void forNvidia(Sample sample) throws IOException {
        GpuBinary binary = compile(sample.module(), "sm_90", Needs.cudaToolkit());
        if (sample.prebuilt().isPresent()) {
            Files.createDirectories(sample.prebuilt().get().toAbsolutePath().getParent());
            binary.write(sample.prebuilt().get());
        }
    }

    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.MATCH_NONE,
            names = {"CLANG_22_SAVED", "CLANG_22_NVIDIA.*", "TILES.*"})
    void forAmd(Sample sample) {
        compile(sample.module(), "gfx942", Needs.rocmToolkit());
    }

    @Test
    void theReductionKeepsItsNameBoundAndTypesWithNoToolkit() {
        for (String target : List.of("gfx942", "gfx1100", "sm_75")) {
            KernelSignature kernel = Kiln.compiler()
                    .compile(Sample.REDUCE.module(), TargetAttribute.parse(target))
                    .objects()
                    .getFirst()
                    .kernels()
                    .getFirst();
            assertThat(kernel.name()).isEqualTo("sums::reduce<float, 128>");
            assertThat(kernel.number(KernelSignature.MAX_THREADS)).hasValue(128);
            assertThat(kernel.parameters()).hasToString("[readonly ptr<f32>, ptr<f32>, i32]");
        }
    }

    /** The hardware cannot read a descriptor from a thread's stack. */
    @Test
    void aGridConstantTensorMapIsNotCopied() {
        var options = CompileOptions.defaults().withFormat(Format.ASSEMBLY);
        GpuBinary binary = Kiln.compiler().compile(Sample.TILES_CPP.module(), TargetAttribute.parse("sm_90"), options);
        assertThat(binary.objects().getFirst().bytes())
                .asString(UTF_8)
                .contains("cvta.param")
                .doesNotContain(".local");
    }

    @Test
    void mlirSetsNoBoundOfItsOwn() {
        GpuObject object = compile(Sample.GELU.module(), "gfx90a", Needs.rocmToolkit())
                .objects()
                .getFirst();
        assertThat(object.kernel("gelu").number(KernelSignature.MAX_THREADS).orElse(1024))
                .isEqualTo(1024);
    }

    @Test
    void forAThirdPartyTarget(@TempDir Path folder) throws IOException {
        URL[] plugin = {Path.of(System.getProperty("kiln.test.plugin")).toUri().toURL()};
        try (var loader = new URLClassLoader(plugin, getClass().getClassLoader());
                var compiler = Compiler.create(loader)) {
            for (KernelModule module :
                    List.of(Sample.REDUCE.module().withKernel("sums::reduce<int, 64>"), Sample.GELU.module())) {
                byte[] code = compiler.compile(module, TargetAttribute.parse("spirv"), BINARY)
                        .objects()
                        .getFirst()
                        .bytes();
                assertThat(Run.of(Needs.tool("spirv-val"), Files.write(folder.resolve("k.spv"), code))
                                .output())
                        .isEmpty();
            }
        }
    }

    private static GpuBinary compile(KernelModule module, String target, Path toolkit) {
        GpuBinary binary = Kiln.compiler().compile(module, TargetAttribute.parse(target), BINARY.withToolkit(toolkit));
        GpuObject object = binary.objects().getFirst();
        assertThat(object.bytes()).startsWith(0x7f, 'E', 'L', 'F');
        assertThat(object.kernels()).isNotEmpty();
        assertThat(object.warnings()).isEmpty();
        return binary;
    }
}
