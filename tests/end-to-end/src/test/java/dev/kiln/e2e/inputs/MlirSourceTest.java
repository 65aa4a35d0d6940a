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
import org.junit.jupiter.api.Test;

class MlirSourceTest extends MlirCases {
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
    void commentsAndStringsChangeNoCode() throws IOException {
        String source = SWAP_NEIGHBOURS;
        String words = "no flat_work_group_size here, nor nvvm.shfl, rocdl.ds_bpermute or gpu.subgroup_id : index";
        String wordy = "module attributes {test.note = \"" + words + "\"} {" + source + "} // " + words;
        for (String target : List.of("gfx942", "sm_90")) {
            assertThat(Cli.succeeds(compile(wordy, target))).isEqualTo(Cli.succeeds(compile(source, target)));
        }
    }

    @Test
    void anOperationMeansTheSameInGenericForm() throws IOException {
        String source = kernel("""
                %t = gpu.thread_id x
                %id = "gpu.subgroup_id"() : () -> index
                %i = arith.index_cast %id : index to i32
                %v = arith.sitofp %i : i32 to f32
                %sum = "gpu.subgroup_reduce"(%v) <{op = #gpu<all_reduce_op add>}> : (f32) -> f32
                memref.store %sum, %x[%t] : memref<?xf32>""");
        assertThat(runEverywhere(source, 34, "f32[34]=9")).endsWith("0.0", "2.0", "2.0");
    }

    @Test
    void keepsResourcesAliasesAndOddNamesWhenItRewrites() throws IOException {
        String source = """
                #twice = affine_map<(i) -> (i * 2)>
                #low = affine_set<(i) : (1 - i >= 0)>
                gpu.module @"a>b" {
                  memref.global "private" constant @"loc(\\22" : memref<4xi32> = dense_resource<table>
                  gpu.func @k(%x: memref<?xi32>) kernel {
                    %t = gpu.thread_id x
                    %table = memref.get_global @"loc(\\22" : memref<4xi32>
                    affine.for %i = 0 to 4 { affine.if #low(%i) {
                      %j = affine.apply #twice(%i)
                      %v = memref.load %table[%j] : memref<4xi32> loc(fused["a.py":1:2, callsite("f" at "g")])
                      %p = math.ipowi %v, %v : i32
                      memref.store %p, %x[%i] : memref<?xi32>
                    } }
                    gpu.return
                  }
                }
                {-# dialect_resources: { builtin: { table: "0x0400000002000000090000000300000009000000" } } #-}
                """;
        Needs.cudaToolkit();
        assertThat(runEverywhere(source, 1, "i32[3]=0")).containsExactly("4", "27", "0");
    }

    /** These are found in the LLVM IR: by its reader, by the check of intrinsics, and after linking. */
    @Test
    void anErrorInTheLoweredIrIsAtTheLineThatItCameFrom() throws IOException {
        String source = """
                gpu.module @m {
                  llvm.func @missing()
                  llvm.func @llvm.nvvm.made.up()
                  gpu.func @k(%p: !llvm.ptr, %v: f32) kernel {

                    OPERATION
                    gpu.return
                } }""";
        fails(
                source.replace("OPERATION", "llvm.call @llvm.nvvm.made.up() : () -> ()"),
                "k.mlir:6:5: llvm.nvvm.made.up");
        fails(source.replace("OPERATION", "llvm.call @missing() : () -> ()"), "k.mlir:6:5: function missing");
        fails(source.replace("OPERATION", "rocdl.s.barrier"), "k.mlir:6:5: llvm.amdgcn.s.barrier");
        fails(
                source.replace("OPERATION", "%r = llvm.atomicrmw usub_sat %p, %i monotonic : !llvm.ptr, i24")
                        .replace("%v: f32", "%i: i24"),
                "k.mlir:6:");
        fails(
                source.replace("OPERATION", "")
                        .replace(
                                "kernel {",
                                "kernel attributes {nvvm.blocksareclusters,"
                                        + " nvvm.reqntid = array<i32: 1>, nvvm.cluster_dim = array<i32: 1>} {"),
                "k.mlir: ",
                "blocksareclusters");
    }

    @Test
    void aTransformScheduleIsNotPassedOverInSilence() throws IOException {
        Run run = compile(kernel("") + """

                module attributes {transform.with_named_sequence} {
                  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
                    transform.yield
                } }""", "sm_80");
        assertThat(run.err()).contains("k.mlir:6:3: this transform schedule is not applied");
        assertThat(run.output()).contains(".entry k(").doesNotContain(".loc", ".file");
    }

    @Test
    void mlirOptRunsAgainOnlyForAnOperationThatKilnExpands() throws IOException {
        Path bin = Files.createDirectories(folder.resolve("toolkit/bin"));
        Path log = folder.resolve("runs");
        for (String tool : List.of("mlir-opt", "mlir-translate")) {
            String script =
                    "#!/bin/sh\necho %s >> '%s'\nexec '%s' \"$@\"\n".formatted(tool, log, Needs.tool(tool + "-22"));
            assertThat(Files.writeString(bin.resolve(tool), script).toFile().setExecutable(true))
                    .isTrue();
        }
        for (String source : List.of(SWAP_NEIGHBOURS, kernel("%id = gpu.subgroup_id : index"))) {
            Path file = Files.writeString(folder.resolve("k.mlir"), source);
            Cli.succeeds(
                    Cli.run("compile", file, "-t", "host", "--toolkit", bin.getParent(), "-o", folder.resolve("k")));
        }
        assertThat(Files.readAllLines(log))
                .containsExactly("mlir-opt", "mlir-translate", "mlir-opt", "mlir-opt", "mlir-translate");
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
}
