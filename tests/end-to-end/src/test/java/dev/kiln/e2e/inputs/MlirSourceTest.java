package dev.kiln.e2e.inputs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.e2e.cli.Cli;
import dev.kiln.target.GpuBinary;
import dev.kiln.testing.Needs;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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

    @ParameterizedTest
    @CsvSource({"mulf, 18.0", "maximumf, 3.0", "minimumf, 2.0", "assign, 3.0"})
    void lessCommonAtomics(String kind, String result) throws IOException {
        String source = kernel("""
                %i = arith.constant 0 : index
                %v = arith.constant 3.0 : f32
                %old = memref.atomic_rmw KIND %v, %x[%i] : (f32, memref<?xf32>) -> f32""".replace("KIND", kind));
        assertThat(runEverywhere(source, 2, "f32[1]=2")).containsExactly(result);
    }

    @Test
    void aGenericAtomicTakesFloats() throws IOException {
        String source = kernel("""
                %i = arith.constant 0 : index
                %old = memref.generic_atomic_rmw %x[%i] : memref<?xf32> { ^bb0(%now: f32):
                  %twice = arith.addf %now, %now : f32
                  memref.atomic_yield %twice : f32 }""");
        assertThat(runEverywhere(source, 5, "f32[1]=1")).containsExactly("32.0");
    }

    @Test
    void integerPowers() throws IOException {
        Needs.cudaToolkit();
        String source = kernel("""
                %i = gpu.thread_id x
                %n = gpu.block_dim x
                %j = arith.addi %i, %n : index
                %b = memref.load %x[%i] : memref<?xi32>
                %e = memref.load %x[%j] : memref<?xi32>
                %p = math.ipowi %b, %e : i32
                memref.store %p, %x[%i] : memref<?xi32>""").replace("f32", "i32");
        assertThat(runEverywhere(source, 6, "i32[12]=3,-2,0,3,-1,1,13,5,0,-1,-3,-2"))
                .startsWith("1594323", "-32", "1", "0", "-1", "1");
    }

    @Test
    void anAssertionTrapsOnAmd() throws IOException {
        String source = kernel("""
                %i = gpu.thread_id x
                %v = memref.load %x[%i] : memref<?xf32>
                %ok = arith.cmpf ord, %v, %v : f32
                cf.assert %ok, "not a number\"""");
        assertThat(Cli.succeeds(compile(source, "gfx942"))).contains("s_trap");
        assertThat(Cli.succeeds(compile(source, "sm_90"))).contains("__assertfail");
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
        assertThat(Cli.succeeds(compile(kernel(""), "sm_80"))).contains(".entry k(");
    }

    /** Compiles for both vendors, and returns what the host leaves in the buffer. */
    private List<String> runEverywhere(String source, int threads, String buffer) throws IOException {
        Cli.succeeds(compile(source, "sm_90"));
        Cli.succeeds(compile(source, "gfx942"));
        Run run =
                Cli.run("run", folder.resolve("k.mlir"), "--device", "host", "--block", threads, "--print", 0, buffer);
        return Cli.succeeds(run).lines().toList();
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
