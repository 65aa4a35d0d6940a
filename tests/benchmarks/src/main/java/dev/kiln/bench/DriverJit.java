package dev.kiln.bench;

import dev.kiln.Kiln;
import dev.kiln.target.Format;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.tool.ScratchFolder;
import dev.kiln.testing.Inputs;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** PTX to a cubin with the driver's JIT on the primary context, beside C that makes a context for each compile. */
final class DriverJit {
    private DriverJit() {}

    static void run() throws IOException {
        Bench.requireGpu();
        try (var folder = ScratchFolder.create()) {
            var caches = Bench.cachesIn(folder.path());
            Path ptx = folder.write("gelu.ptx", ptx().bytes());
            String theirs = Run.of(caches, List.of(Bench.driverPeer(folder), "jit", ptx))
                    .output();
            String ours = Run.of(caches, Bench.java(DriverJit.class)).output();
            new Samples()
                    .addFrom(ours, "jit")
                    .report("driver JIT, primary context", "new context each", new Samples().addFrom(theirs, "jit"));
        }
    }

    public static void main(String[] arguments) {
        KernelModule ptx = ptx();
        var options = Bench.UNCACHED.withFormat(Format.BINARY).withAssembler("driver");
        for (int i = -10; i < 20; i++) {
            long start = System.nanoTime();
            Kiln.compiler().compile(ptx, target(), options);
            if (i >= 0) {
                System.out.println("jit " + (System.nanoTime() - start) / 1e9);
            }
        }
    }

    private static KernelModule ptx() {
        var gelu = KernelModule.of("ll", "gelu.ll", Inputs.text("mlir22-gelu.ll"));
        var binary = Kiln.compiler().compile(gelu, target(), Bench.UNCACHED.withFormat(Format.ASSEMBLY));
        return KernelModule.of("ptx", "gelu.ptx", binary.objects().getFirst().bytes());
    }

    private static TargetAttribute target() {
        return Kiln.devices().getFirst().target();
    }
}
