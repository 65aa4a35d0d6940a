package dev.kiln.e2e.inputs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.e2e.cli.Cli;
import dev.kiln.testing.Needs;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The nvgpu and amdgpu dialects, whose lowering uses intrinsics that are newer than Kiln's LLVM. */
class MlirVendorDialectsTest extends MlirCases {
    private static final String TYPES = """
            !tile = memref<64x64xf16, #gpu.address_space<workgroup>>
            !bytes = memref<?xi8, #gpu.address_space<workgroup>>
            !map = !nvgpu.tensormap.descriptor<tensor = !tile, swizzle = swizzle_128b, l2promo = none, oob = zero, interleave = none>
            !barrier = !nvgpu.mbarrier.group<memorySpace = #gpu.address_space<workgroup>>
            !operand = !nvgpu.warpgroup.descriptor<tensor = !tile>
            !sums = !nvgpu.warpgroup.accumulator<fragmented = vector<64x64xf32>>
            """;

    @Test
    void aKernelAndItsHelpersTakeTensorMaps() throws IOException {
        assertThat(assemble(TYPES + """
                gpu.module @m {
                  func.func @warm(%map: !map) {
                    nvgpu.tma.prefetch.descriptor %map : !map
                    return
                  }
                  gpu.func @k(%map: !map) workgroup(%tile: !tile) kernel {
                    %t = gpu.thread_id x
                    func.call @warm(%map) : (!map) -> ()
                    nvgpu.tma.async.store %tile to %map[%t, %t] : !tile -> !map
                    gpu.return
                  }
                }""", "sm_90"))
                .contains("prefetch.tensormap", "cp.async.bulk.tensor.2d.global.shared::cta")
                .containsPattern("\\.shared \\.align 1024 \\.b8 \\w+\\[8192]");
    }

    /** The barrier is static, so dynamic memory would start just after it. */
    @Test
    void aLaunchLoadsByTmaIntoAlignedMemoryAndMultipliesByWarpgroup() throws IOException {
        assertThat(assemble(TYPES + """
                func.func @main(%x: memref<*xf16>, %out: memref<64x64xf32>) {
                  %c0 = arith.constant 0 : index
                  %c1 = arith.constant 1 : index
                  %c64 = arith.constant 64 : index
                  %c128 = arith.constant 128 : index
                  %size = arith.constant 8192 : index
                  %false = arith.constant false
                  %map = nvgpu.tma.create.descriptor %x box[%c64, %c64] : memref<*xf16> -> !map
                  gpu.launch blocks(%i, %j, %k) in (%a = %c1, %b = %c1, %c = %c1)
                             threads(%u, %v, %w) in (%d = %c128, %e = %c1, %f = %c1) {
                    %all = gpu.dynamic_shared_memory : !bytes
                    %tile = memref.view %all[%c0][] : !bytes to !tile
                    %barrier = nvgpu.mbarrier.create -> !barrier
                    %first = nvvm.elect.sync -> i1
                    nvgpu.mbarrier.init %barrier[%c0], %c1, predicate = %first : !barrier
                    nvgpu.mbarrier.arrive.expect_tx %barrier[%c0], %size : !barrier
                    nvgpu.tma.async.load %map[%c0, %c0], %barrier[%c0] to %tile, predicate = %first : !map, !barrier -> !tile
                    nvgpu.mbarrier.try_wait.parity %barrier[%c0], %false, %size : !barrier
                    %operand = nvgpu.warpgroup.generate.descriptor %tile, %map : !tile, !map -> !operand
                    %zero = nvgpu.warpgroup.mma.init.accumulator -> !sums
                    %sums = nvgpu.warpgroup.mma %operand, %operand, %zero {transposeB} : !operand, !operand, !sums -> !sums
                    nvvm.wgmma.wait.group.sync.aligned 0
                    nvgpu.warpgroup.mma.store %sums, %out : !sums to memref<64x64xf32>
                    gpu.terminator
                  }
                  return
                }""", "sm_90a"))
                .contains(
                        ".extern .shared .align 1024",
                        "mbarrier.arrive.expect_tx",
                        "cp.async.bulk.tensor.2d.shared::cluster.global",
                        "wgmma.mma_async.sync.aligned.m64n64k16");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            buffer_load_dword     | %r = amdgpu.raw_buffer_load %x[%i] : !plain, i32 -> f32
            buffer_load_dword     | %r = memref.load %fat[%t] : !fat
            buffer_atomic_cmpswap | %r = memref.load %x[%t] : !plain  amdgpu.raw_buffer_atomic_fmax %r -> %x[%i] : f32 -> !plain, i32
            global_load_lds_dword | amdgpu.gather_to_lds %x[%t], %lds[%t] : f32, !plain, !lds  %r = memref.load %lds[%t] : !lds
            offen lds             | amdgpu.gather_to_lds %fat[%t], %lds[%t] : f32, !fat, !lds  %r = memref.load %lds[%t] : !lds
            v_cvt_f32_fp8         | %b = arith.trunci %i : i32 to i8  %f = arith.bitcast %b : i8 to f8E4M3FNUZ  %r = arith.extf %f : f8E4M3FNUZ to f32
            v_cmp_                | %v = memref.load %x[%t] : !plain  %b = math.isinf %v : f32  %r = arith.uitofp %b : i1 to f32
            """)
    void amdgpuOperations(String instruction, String operations) throws IOException {
        assertThat(assemble("""
                !plain = memref<?xf32>
                !fat = memref<?xf32, #amdgpu.address_space<fat_raw_buffer>>
                !lds = memref<64xf32, #gpu.address_space<workgroup>>
                gpu.module @m { gpu.func @k(%x: !plain, %i: i32) workgroup(%lds: !lds) kernel {
                  %t = gpu.thread_id x
                  %fat = amdgpu.fat_raw_buffer_cast %x : !plain to !fat
                  OPERATIONS
                  %u = gpu.block_id x
                  memref.store %r, %x[%u] : !plain
                  gpu.return
                } }""".replace("OPERATIONS", operations), "gfx942")).contains(instruction);
    }

    /** Returns the assembly, having shown that it makes a binary. */
    private String assemble(String source, String target) throws IOException {
        if (target.startsWith("sm")) {
            Needs.cudaToolkit();
        }
        String assembly = Cli.succeeds(compile(source, target));
        Cli.succeeds(
                Cli.run("compile", folder.resolve("k.mlir"), "-t", target, "-f", "bin", "-o", folder.resolve("k")));
        return assembly;
    }
}
