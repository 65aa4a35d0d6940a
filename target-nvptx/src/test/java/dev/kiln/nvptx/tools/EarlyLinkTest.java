package dev.kiln.nvptx.tools;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.nvptx.NvptxTarget;
import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.spi.Serialized;
import dev.kiln.testing.Inputs;
import dev.kiln.testing.Needs;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class EarlyLinkTest {
    private static final NvptxTarget TARGET = new NvptxTarget();
    private static final TargetAttribute HOPPER = TARGET.normalize(TargetAttribute.parse("nvptx:sm_90"));
    private static final String HEADER = "\n.version 7.8\n.target sm_90\n.address_size 64\n";
    private static final String EMPTY = ".visible .entry k() { ret; }\n";

    private static CompileOptions options(Path toolkit) {
        return CompileOptions.defaults()
                .withToolkit(toolkit)
                .withAssembler("nvjitlink")
                .withFormat(Format.BINARY);
    }

    private static Optional<Serialized> early(String ptx, TargetAttribute target, CompileOptions options) {
        try (var link = requireNonNull(EarlyLink.start(78, target, options))) {
            link.give(ptx.getBytes(UTF_8));
            return link.cubin();
        }
    }

    private static Optional<Serialized> early(String ptx) {
        return early(ptx, HOPPER, options(Needs.cudaToolkit()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"mlir22-gelu.ll", "clang20-block-sum.ll", "portable-block-sum.ll", "variables"})
    void theCubinIsTheModulesOwn(String input) {
        String variables = """
                @count = addrspace(1) global i32 7
                @table = internal addrspace(4) constant [2 x i32] [i32 3, i32 5]
                @text = private constant [3 x i8] c"%d\\00"
                declare i32 @vprintf(ptr, ptr)
                define internal i32 @twice(i32 %x) noinline { %y = shl i32 %x, 1  ret i32 %y }
                define void @first(ptr %p) "kiln.kernel" { call i32 @vprintf(ptr @text, ptr %p)  ret void }
                define void @second(i32 %i) "kiln.kernel" {
                  %at = getelementptr i32, ptr addrspace(4) @table, i32 %i
                  %x = load i32, ptr addrspace(4) %at
                  %y = call i32 @twice(i32 %x)
                  store i32 %y, ptr addrspace(1) @count
                  ret void
                }
                """;
        var module = KernelModule.of("ll", "k.ll", input.equals("variables") ? variables : Inputs.text(input));
        var toPtx = options(Needs.cudaToolkit()).withFormat(Format.ASSEMBLY);
        byte[] ptx = TARGET.serialize(module, HOPPER, toPtx).bytes();
        for (Path toolkit : List.of(Needs.cudaToolkit(), Needs.cuda12Toolkit())) {
            byte[] alone = new NvJitLinkAssembler()
                    .assemble(ptx, HOPPER, options(toolkit))
                    .bytes();
            assertThat(early(new String(ptx, UTF_8), HOPPER, options(toolkit))
                            .orElseThrow()
                            .bytes())
                    .isEqualTo(alone);
        }
    }

    @Test
    void anythingUnusualIsLeftToTheUsualWay() {
        assertThat(early(HEADER + EMPTY)).isPresent();
        assertThat(early(HEADER.replace("7.8", "8.0") + EMPTY)).isEmpty();
        assertThat(early(HEADER + EMPTY + " ".repeat(1 << 20))).isEmpty();
        assertThat(early(HEADER + ".file 1 \"k.py\"\n" + EMPTY)).isEmpty();
        assertThat(early(HEADER + ".visible .entry k() { nonsense; }")).isEmpty();
        assertThat(early(HEADER + ".visible .entry k() .minnctapersm 2 { ret; }"))
                .as("a warning")
                .isEmpty();
        assertThat(EarlyLink.start(78, HOPPER, options(Needs.cudaToolkit()).withLineInfo(true)))
                .isNull();
    }

    @Test
    void anAssemblerThatFailsBeforeItsPipeKeepsNobodyWaiting() {
        String ptx = (HEADER + EMPTY).replace("sm_90", "sm_19");
        assertThat(early(ptx, HOPPER.withChip("sm_19"), options(Needs.cudaToolkit())))
                .isEmpty();
    }

    @Test
    void aRunThatWaitsHoldsUpNoOther() {
        try (var _ = EarlyLink.start(78, HOPPER, options(Needs.cudaToolkit()))) {
            assertThat(early(HEADER + EMPTY)).isPresent();
        }
    }

    /** It would otherwise wait at its pipe for good, and its folder would stay. */
    @Test
    void theRunOfAFailedOrInterruptedCompileEnds(@TempDir Path folder) throws InterruptedException {
        String usual = System.setProperty("java.io.tmpdir", folder.toString());
        try {
            var options = options(Needs.cudaToolkit());
            assertThatThrownBy(() -> TARGET.serialize(KernelModule.of("ll", "k.ll", "nonsense"), HOPPER, options))
                    .isInstanceOf(CompileException.class);
            Thread.currentThread().interrupt();
            requireNonNull(EarlyLink.start(78, HOPPER, options)).close();
            assertThat(Thread.interrupted()).isTrue();
            while (requireNonNull(folder.toFile().list()).length > 0) {
                Thread.sleep(5);
            }

            System.setProperty("java.io.tmpdir", folder.resolve("absent").toString());
            var module = KernelModule.of("ll", "k.ll", Inputs.text("portable-block-sum.ll"));
            assertThat(TARGET.serialize(module, HOPPER, options).format()).isEqualTo(Format.BINARY);
        } finally {
            System.setProperty("java.io.tmpdir", usual);
        }
    }
}
