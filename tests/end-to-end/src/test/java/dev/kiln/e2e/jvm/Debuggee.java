package dev.kiln.e2e.jvm;

import dev.kiln.Kiln;
import dev.kiln.gpu.Gpu;
import dev.kiln.gpu.KernelRef;
import dev.kiln.runtime.Grid;
import java.util.List;
import java.util.stream.IntStream;

/** A program for a debugger or a coverage tool to watch. Tests find its lines by their comments. */
final class Debuggee {
    private Debuggee() {}

    static void plain(int[] data) {
        int doubled = 2 * data[Gpu.globalIdX()];
        data[Gpu.globalIdX()] = doubled; // plain
    }

    static void mirror(int[] data) {
        int[] tile = Gpu.sharedInts(Gpu.blockDimX());
        tile[Gpu.threadIdX()] = data[Gpu.globalIdX()];
        Gpu.barrier();
        int opposite = tile[tile.length - 1 - Gpu.threadIdX()];
        data[Gpu.globalIdX()] = opposite; // mirror
    }

    /** Its shuffle is in a loop, so it runs as a rewritten copy. */
    static void sum(int[] data) {
        int total = data[Gpu.globalIdX()];
        for (int mask = 1; mask < 32; mask *= 2) {
            int other = Gpu.shuffleXor(total, mask);
            total += other; // sum
            if (total < 0) {
                total = 0; // never
            }
        }
        data[Gpu.globalIdX()] = total;
    }

    public static void main(String[] args) {
        try (var device = Kiln.device("jvm");
                var data = device.upload(IntStream.range(0, 128).toArray())) {
            for (var kernel : List.<KernelRef.Of1<int[]>>of(Debuggee::plain, Debuggee::mirror, Debuggee::sum)) {
                device.kernel(kernel).launch(Grid.blocks(2).withBlock(64), data);
            }
            System.out.println(data.toIntArray()[0]);
        }
    }
}
