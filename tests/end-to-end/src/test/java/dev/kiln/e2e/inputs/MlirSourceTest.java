package dev.kiln.e2e.inputs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.e2e.cli.Cli;
import dev.kiln.target.GpuBinary;
import dev.kiln.testing.Needs;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MlirSourceTest {
    @TempDir
    Path folder;

    @BeforeEach
    void needsTools() {
        Sample.needsMlir();
    }

    @Test
    void attachedTargetsAndSignaturesNeedNoOptions() throws IOException {
        Needs.cudaToolkit();
        Needs.rocmToolkit();
        Path file =
                Files.write(folder.resolve("k.mlir"), Sample.DIALECTS.module().bytes());
        Path out = folder.resolve("k.kiln");
        Cli.succeeds(Cli.run("compile", file, "--kernel", "vectors", "-o", out));
        var objects = GpuBinary.read(out).objects();
        assertThat(objects).extracting(object -> object.target().chip()).containsExactly("sm_80", "gfx90a");
        assertThat(objects.getLast().kernel("vectors").parameters().toString())
                .contains("bare memref<2x4xf32>, memref<?xf32>");
    }

    @Test
    void aModuleInOneVendorsDialectServesThatVendor() throws IOException {
        String source = """
                gpu.module @n [#nvvm.target<chip = "sm_80">] { gpu.func @green() kernel { nvvm.barrier0
                  gpu.return } }
                gpu.module @a [#rocdl.target<chip = "gfx90a">] { gpu.func @red() kernel { rocdl.s.barrier
                  gpu.return } }
                """;
        assertThat(Cli.succeeds(compile(source, "sm_80"))).contains("green").doesNotContain("red(");
        assertThat(Cli.succeeds(compile(source, "gfx90a"))).contains("red:").doesNotContain("green");
    }

    @Test
    void readsTheGenericFormAndNestedModules() throws IOException {
        Path file = Files.writeString(folder.resolve("in.mlir"), "module { module {" + kernel("") + "} }");
        String generic = Run.of(Needs.tool("mlir-opt", "mlir-opt-22"), "--mlir-print-op-generic", file)
                .output();
        assertThat(Cli.succeeds(compile(generic, "sm_80"))).contains(".entry k(");
    }

    @Test
    void aSubgroupReductionRunsOnTheHost() throws IOException {
        Path file = Files.writeString(folder.resolve("k.mlir"), kernel("""
                %t = gpu.thread_id x
                %v = memref.load %x[%t] : memref<?xf32>
                %r = gpu.subgroup_reduce add %v : (f32) -> f32
                memref.store %r, %x[%t] : memref<?xf32>"""));
        assertThat(Cli.succeeds(Cli.run("run", file, "--device", "host", "--block", 32, "--print", 0, "f32[32]=iota")))
                .isEqualTo("496.0\n".repeat(32));
        assertThat(Cli.succeeds(compile(Files.readString(file), "gfx942"))).contains("ds_bpermute");
    }

    @Test
    void badFilesGetClearErrorsAndAGoodOneStillCompiles() throws IOException {
        fails("", "it is empty");
        fails("func.func @f() { return }", "no gpu.module");
        fails("gpu.module @m {\n gpu.func @k(", "k.mlir:2:");
        fails("ML\u00efR\1\0\0", "binary data");
        fails("!t = " + "tuple<".repeat(100_000), "nested too deeply");
        fails(kernel("%a = arith.addf %nothing, %nothing : f32"), "k.mlir:3:", "undeclared SSA value");
        fails(
                kernel(
                        "%a = tensor.empty() : tensor<4xf32>\n bufferization.materialize_in_destination %a in writable %x : (tensor<4xf32>, memref<?xf32>) -> ()"),
                "k.mlir:3:6: tensor.empty cannot be lowered");
        fails(
                kernel(
                        "%i = gpu.thread_id x %v = memref.load %x[%i] : memref<?xf32>\n %a = memref.atomic_rmw maximumf %v, %x[%i] : (f32, memref<?xf32>) -> f32"),
                "k.mlir:4:",
                "maxnumf");
        assertThat(Cli.succeeds(compile(kernel(""), "sm_80"))).contains(".entry k(");
    }

    private void fails(String source, String... message) throws IOException {
        Run run = compile(source, "sm_80");
        Cli.fails(run, 1, message);
        assertThat(run.err()).doesNotContain("kiln-input", "merged.mlir").hasSizeLessThan(4000);
    }

    private static String kernel(String body) {
        return "gpu.module @m {\n gpu.func @k(%x: memref<?xf32>) kernel {\n" + body + "\n gpu.return } }";
    }

    private Run compile(String source, String target) throws IOException {
        return Cli.run(
                "compile", Files.writeString(folder.resolve("k.mlir"), source), "-t", target, "-f", "isa", "-o", "-");
    }
}
