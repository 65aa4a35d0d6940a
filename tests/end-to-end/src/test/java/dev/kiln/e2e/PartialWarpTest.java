package dev.kiln.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Kiln;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Kernel;
import dev.kiln.target.ElementType;
import dev.kiln.target.KernelModule;
import java.util.Arrays;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Ballots and shuffles where lanes are missing: in the last warp of a block, and inside a branch. */
class PartialWarpTest {
    private static final int WARP = 32;
    private static final int THREADS = 50;
    private static final int RESULTS = 7;
    private static final KernelModule MODULE = KernelModule.of("ll", "partial.ll", """
            declare i32 @kiln.thread_id.x()
            declare i64 @kiln.ballot(i1)
            declare i32 @kiln.shuffle.idx(i32, i32)
            declare i32 @kiln.shuffle.up(i32, i32)
            declare i32 @kiln.shuffle.down(i32, i32)
            declare i32 @kiln.shuffle.xor(i32, i32)

            define internal void @put(ptr %row, i32 %column, i32 %value) {
              %to = getelementptr i32, ptr %row, i32 %column
              store i32 %value, ptr %to
              ret void
            }

            define void @partial(ptr %out, i32 %distance) "kiln.kernel" {
            entry:
              %t = call i32 @kiln.thread_id.x()
              %row = getelementptr [7 x i32], ptr %out, i32 %t
              %idx = call i32 @kiln.shuffle.idx(i32 %t, i32 %distance)
              call void @put(ptr %row, i32 0, i32 %idx)
              %up = call i32 @kiln.shuffle.up(i32 %t, i32 %distance)
              call void @put(ptr %row, i32 1, i32 %up)
              %down = call i32 @kiln.shuffle.down(i32 %t, i32 %distance)
              call void @put(ptr %row, i32 2, i32 %down)
              %xor = call i32 @kiln.shuffle.xor(i32 %t, i32 %distance)
              call void @put(ptr %row, i32 3, i32 %xor)
              %odd = trunc i32 %t to i1
              br i1 %odd, label %branch, label %join

            branch:
              %few = call i64 @kiln.ballot(i1 true)
              %few32 = trunc i64 %few to i32
              call void @put(ptr %row, i32 4, i32 %few32)
              %next = call i32 @kiln.shuffle.down(i32 %t, i32 %distance)
              call void @put(ptr %row, i32 5, i32 %next)
              br label %join

            join:
              %all = call i64 @kiln.ballot(i1 true)
              %all32 = trunc i64 %all to i32
              call void @put(ptr %row, i32 6, i32 %all32)
              ret void
            }
            """);

    @Test
    void onTheHost() {
        try (Device device = Kiln.device("host")) {
            check(device);
        }
    }

    @Test
    @Tag("gpu")
    void onAnNvidiaGpu() {
        try (Device device = NvidiaGpu.open()) {
            check(device);
        }
    }

    private static void check(Device device) {
        Kernel kernel = device.kernel(MODULE);
        for (int distance : new int[] {0, 1, 2, 20, 31, 32, 37, -1}) {
            try (var out = device.allocate(ElementType.I32, THREADS * RESULTS).fill(0)) {
                kernel.launch(Grid.blocks(1).withBlock(THREADS), out, distance);
                int[] results = out.toIntArray();
                for (int t = 0; t < THREADS; t++) {
                    assertThat(Arrays.copyOfRange(results, t * RESULTS, (t + 1) * RESULTS))
                            .as("thread %d, distance %d", t, distance)
                            .containsExactly(expected(t, Integer.toUnsignedLong(distance)));
                }
            }
        }
    }

    private static int[] expected(int thread, long distance) {
        IntPredicate all = t -> t < THREADS;
        IntPredicate odd = all.and(t -> t % 2 == 1);
        int lane = thread % WARP;
        return new int[] {
            shuffle(thread, distance % WARP, all),
            shuffle(thread, lane - distance, all),
            shuffle(thread, lane + distance, all),
            shuffle(thread, lane ^ distance, all),
            odd.test(thread) ? ballot(thread, odd) : 0,
            odd.test(thread) ? shuffle(thread, lane + distance, odd) : 0,
            ballot(thread, all)
        };
    }

    private static int shuffle(int thread, long lane, IntPredicate active) {
        int source = thread / WARP * WARP + (int) lane;
        return lane >= 0 && lane < WARP && active.test(source) ? source : thread;
    }

    private static int ballot(int thread, IntPredicate active) {
        int bits = 0;
        for (int lane = 0; lane < WARP; lane++) {
            bits |= active.test(thread / WARP * WARP + lane) ? 1 << lane : 0;
        }
        return bits;
    }
}
