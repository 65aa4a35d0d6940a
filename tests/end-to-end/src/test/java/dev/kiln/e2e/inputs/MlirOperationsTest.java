package dev.kiln.e2e.inputs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.e2e.cli.Cli;
import dev.kiln.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The operations that Kiln expands itself, since MLIR's GPU conversions refuse them or get them wrong. */
class MlirOperationsTest extends MlirCases {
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
    @CsvSource({"minnumf, 2.0", "mulf, 18.0", "maximumf, 3.0", "minimumf, 2.0", "assign, 3.0"})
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

    /** The block ends inside a cluster. The input is each thread's index, so any lane that is left out shows. */
    @ParameterizedTest
    @CsvSource({"i8, 4, 1", "i16, 4, 2", "i32, 2, 16", "i64, 8, 4", "vector<3xi16>, 32, 1"})
    void reductionsOfAnyTypeAndClusterSpanTheLanesThatArePresent(String type, int size, int stride) throws IOException {
        boolean vector = type.startsWith("vector");
        String source = kernel("""
                        %t = gpu.thread_id x
                        %own = arith.index_cast %t : index to SCALAR
                        %v = SPREAD %own : SCALAR to TYPE
                        %all = gpu.subgroup_reduce add %v CLUSTER : (TYPE) -> TYPE
                        %sum = TAKE
                        %wide = arith.index_castui %sum : SCALAR to index
                        memref.store %wide, %x[%t] : memref<?xf32>""")
                .replace("f32", "index")
                .replace("SPREAD", vector ? "vector.broadcast" : "arith.bitcast")
                .replace(
                        "TAKE", vector ? "vector.extract %all[2] : i16 from TYPE" : "arith.bitcast %all : TYPE to TYPE")
                .replace("CLUSTER", "cluster(size = " + size + ", stride = " + stride + ")")
                .replace("SCALAR", vector ? "i16" : type)
                .replace("TYPE", type);
        int threads = 43;
        List<String> expected = IntStream.range(0, threads)
                .map(t -> IntStream.range(0, threads)
                        .filter(u -> u / (size * stride) == t / (size * stride) && u % stride == t % stride)
                        .sum())
                .mapToObj(String::valueOf)
                .toList();
        assertThat(runEverywhere(source, threads, "i64[" + threads + "]=0")).isEqualTo(expected);
    }

    @Test
    void aShuffleMovesBothWordsOfADouble() throws IOException {
        String source = SWAP_NEIGHBOURS.replace("f32", "f64");
        assertThat(runEverywhere(source, 2, "f64[2]=0.1,-7.3")).containsExactly("-7.3", "0.1");
    }

    @Test
    void clampsBetweenItsBounds() throws IOException {
        String source = kernel("""
                %t = gpu.thread_id x
                %least = arith.constant 1.0 : f32
                %most = arith.constant 2.0 : f32
                %v = memref.load %x[%t] : memref<?xf32>
                %r = math.clampf %v to [%least, %most] : f32
                memref.store %r, %x[%t] : memref<?xf32>""");
        assertThat(runEverywhere(source, 3, "f32[3]=0,1.5,3")).containsExactly("1.0", "1.5", "2.0");
    }

    @Test
    void aMaskedTransferLeavesTheRest() throws IOException {
        String source = kernel("""
                %c0 = arith.constant 0 : index
                %n = gpu.block_dim x
                %mask = vector.create_mask %n : vector<4xi1>
                %ones = arith.constant dense<1.0> : vector<4xf32>
                vector.mask %mask { vector.transfer_write %ones, %x[%c0] : vector<4xf32>, memref<?xf32> } : vector<4xi1>""");
        assertThat(runEverywhere(source, 3, "f32[4]=7")).containsExactly("1.0", "1.0", "1.0", "7.0");
    }

    @Test
    void copiesBetweenStridedViews() throws IOException {
        String source = """
                !half = memref<2x2xf32, strided<[4, 1], offset: ?>>
                gpu.module @m { gpu.func @k(%x: memref<2x2x4xf32>) kernel {
                  %t = gpu.thread_id x
                  %own = affine.apply affine_map<(t) -> (2 * t)>(%t)
                  %other = affine.apply affine_map<(t) -> (2 - 2 * t)>(%t)
                  %from = memref.subview %x[0, 0, %own] [1, 2, 2] [1, 1, 1] : memref<2x2x4xf32> to !half
                  %to = memref.subview %x[1, 0, %other] [1, 2, 2] [1, 1, 1] : memref<2x2x4xf32> to !half
                  memref.copy %from, %to : !half to !half
                  gpu.return
                } }""";
        assertThat(String.join(" ", runEverywhere(source, 2, "f32[16]=iota")))
                .endsWith("7.0 2.0 3.0 0.0 1.0 6.0 7.0 4.0 5.0");
    }
}
