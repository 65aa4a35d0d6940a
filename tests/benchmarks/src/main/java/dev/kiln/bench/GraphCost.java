package dev.kiln.bench;

import dev.kiln.Kiln;
import dev.kiln.gpu.Gpu;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Graph;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Kernel;
import dev.kiln.runtime.Launch;
import dev.kiln.target.ElementType;
import dev.kiln.target.Format;
import dev.kiln.target.tool.ScratchFolder;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.nio.file.Path;

/** A graph of 200 small kernels to its completion, beside the same graph from C. */
final class GraphCost {
    private static final int KERNELS = 200;
    private static final int WARM_UPS = 200;
    private static final int REPLAYS = 200;
    private static final int ROUNDS = 5;
    private static final Grid GRID = Grid.blocks(1).withBlock(32);

    private GraphCost() {}

    static void saxpy(float a, float[] x, float[] y) {
        int i = Gpu.threadIdX();
        y[i] = Math.fma(a, x[i], y[i]);
    }

    static void run() throws IOException, NoSuchMethodException {
        Bench.requireGpu();
        try (var folder = ScratchFolder.create();
                var device = Kiln.device("cuda");
                var x = device.allocate(ElementType.F32, 32).fill(0.0);
                var y = device.allocate(ElementType.F32, 32).fill(0.0)) {
            var loader = device.withOptions(Bench.UNCACHED.withFormat(Format.BINARY));
            Kernel plain = loader.kernel(LaunchCost.SAXPY);
            Kernel java = loader.kernel(
                    GraphCost.class.getDeclaredMethod("saxpy", float.class, float[].class, float[].class));
            Path cubin = folder.write("saxpy.cubin", plain.object().bytes());
            Path peer = Bench.driverPeer(folder);
            try (Graph same = chain(plain, x, y);
                    Graph checked = chain(java, x, y)) {
                Launch last = checked.launches().getLast();
                Samples[] ours = {new Samples(), new Samples(), new Samples()};
                var theirs = new Samples();
                for (int round = 0; round < ROUNDS; round++) {
                    ours[0].time(WARM_UPS, REPLAYS, _ -> replay(same));
                    ours[1].time(WARM_UPS, REPLAYS, _ -> replay(checked));
                    ours[2].time(WARM_UPS, REPLAYS, i -> {
                        last.setFloat(0, i);
                        replay(checked);
                    });
                    theirs.addFrom(Run.of(peer, "graph", cubin).output(), "graph");
                }
                ours[0].report("graph of 200 kernels, the same cubin", "C", theirs);
                ours[1].report("graph of 200 Java kernels with checks", "C", theirs);
                ours[2].report("the same, a scalar changed each time", "C, unchanged", theirs);
            }
        }
    }

    private static Graph chain(Kernel kernel, Buffer x, Buffer y) {
        return kernel.device().stream().capture(() -> {
            for (int i = 0; i < KERNELS; i++) {
                kernel.launch(GRID, 2f, x, y);
            }
        });
    }

    private static void replay(Graph graph) {
        graph.launch();
        graph.device().stream().synchronize();
    }
}
