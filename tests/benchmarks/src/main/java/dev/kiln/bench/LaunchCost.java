package dev.kiln.bench;

import com.sun.management.ThreadMXBean;
import dev.kiln.Kiln;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Kernel;
import dev.kiln.runtime.Launch;
import dev.kiln.target.ElementType;
import dev.kiln.target.Format;
import dev.kiln.target.KernelModule;
import dev.kiln.target.tool.ScratchFolder;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;

/** The host's time for one launch, beside a C program that launches the same cubin in the same batches. */
final class LaunchCost {
    /** Few enough that the driver's queue never fills, so that the GPU's pace is not what is measured. */
    private static final int BATCH = 200;

    private static final int BATCHES = 50;
    private static final int ROUNDS = 20;
    private static final Grid GRID = Grid.blocks(1).withBlock(32);

    static final KernelModule SAXPY = KernelModule.of("ll", "saxpy.ll", """
            define void @saxpy(float %a, ptr %x, ptr %y) "kiln.kernel" {
              %i = call i32 @kiln.thread_id.x()
              %from = getelementptr float, ptr %x, i32 %i
              %to = getelementptr float, ptr %y, i32 %i
              %u = load float, ptr %from
              %v = load float, ptr %to
              %r = call float @llvm.fma.f32(float %a, float %u, float %v)
              store float %r, ptr %to
              ret void
            }
            declare i32 @kiln.thread_id.x()
            """);

    private LaunchCost() {}

    static void run() throws IOException {
        Bench.requireGpu();
        try (var folder = ScratchFolder.create();
                var device = Kiln.device("cuda");
                var x = device.allocate(ElementType.F32, 32).fill(0.0);
                var y = device.allocate(ElementType.F32, 32).fill(0.0)) {
            Kernel kernel =
                    device.withOptions(Bench.UNCACHED.withFormat(Format.BINARY)).kernel(SAXPY);
            Path cubin = folder.write("saxpy.cubin", kernel.object().bytes());
            Path peer = Bench.driverPeer(folder);
            Launch launch = kernel.prepare(GRID, 2f, x, y);
            var stream = device.stream();
            Runnable prepared = () -> launch.setFloat(0, 3f).launch();
            Runnable convenient = () -> kernel.launch(GRID, 2f, x, y);
            Runnable waiting = () -> {
                launch.launch();
                stream.synchronize();
            };
            Samples[] ours = {new Samples(), new Samples(), new Samples()};
            Samples[] theirs = {new Samples(), new Samples()};
            for (int round = -4; round < ROUNDS; round++) {
                batches(device, prepared, round < 0 ? new Samples() : ours[0]);
                batches(device, convenient, round < 0 ? new Samples() : ours[1]);
                batches(device, waiting, round < 0 ? new Samples() : ours[2]);
                if (round >= 0) {
                    String output = Run.of(peer, "launch", cubin).output();
                    theirs[0].addFrom(output, "launch");
                    theirs[1].addFrom(output, "wait");
                }
            }
            ours[0].report("prepared launch, host time", "C", theirs[0]);
            ours[1].report("launch(grid, args...), host time", "C", theirs[0]);
            ours[2].report("prepared launch and wait", "C", theirs[1]);
            var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < 10_000; i++) {
                prepared.run();
            }
            long allocated = threads.getCurrentThreadAllocatedBytes() - before;
            System.out.println("10,000 prepared launches allocated " + allocated + " bytes");
        }
    }

    static void barePointers() {
        Bench.requireGpu();
        var text = new StringBuilder("define void @add(");
        for (String name : new String[] {"a", "b", "c"}) {
            text.append("ptr %X0, ptr %X, i64 %Xo, i64 %Xm, i64 %Xn, i64 %Xs, i64 %Xt".replace("X", name));
            text.append(name.equals("c") ? ") \"kiln.kernel\" {\n" : ", ");
        }
        text.append("%i = call i32 @kiln.thread_id.x()\n%wide = zext i32 %i to i64\n");
        for (String name : new String[] {"a", "b", "c"}) {
            text.append("%Xi = mul i64 %wide, %Xt\n%Xj = add i64 %Xi, %Xo\n%Xp = getelementptr float, ptr %X, i64 %Xj\n"
                    .replace("X", name));
        }
        text.append(
                "%u = load float, ptr %ap\n%v = load float, ptr %bp\n%r = fadd float %u, %v\nstore float %r, ptr %cp\n");
        text.append("ret void\n}\ndeclare i32 @kiln.thread_id.x()");
        var module = KernelModule.of("ll", "add.ll", text.toString())
                .withSignature("memref<4x8xf32>, memref<4x8xf32>, memref<4x8xf32>");
        try (var device = Kiln.device("cuda");
                var a = device.allocate(ElementType.F32, 4, 8).fill(1.0);
                var c = device.allocate(ElementType.F32, 4, 8)) {
            Kernel bare = device.kernel(module);
            Kernel whole =
                    device.withOptions(Bench.UNCACHED.withBarePointers(false)).kernel(module);
            Samples[] times = {new Samples(), new Samples()};
            for (int round = -4; round < ROUNDS; round++) {
                batches(device, () -> bare.launch(GRID, a, a, c), round < 0 ? new Samples() : times[0]);
                batches(device, () -> whole.launch(GRID, a, a, c), round < 0 ? new Samples() : times[1]);
            }
            times[0].report("launch with 3 bare pointers", "descriptors", times[1]);
            System.out.println("    bare: " + bare.signature().argumentBytes() + " bytes, "
                    + bare.signature().properties());
            System.out.println("    descriptors: " + whole.signature().argumentBytes() + " bytes, "
                    + whole.signature().properties());
        }
    }

    private static void batches(Device device, Runnable launch, Samples times) {
        for (int batch = 0; batch < BATCHES; batch++) {
            long start = System.nanoTime();
            for (int i = 0; i < BATCH; i++) {
                launch.run();
            }
            times.add((System.nanoTime() - start) / 1e9 / BATCH);
            device.synchronize();
        }
    }
}
