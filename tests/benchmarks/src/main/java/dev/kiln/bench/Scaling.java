package dev.kiln.bench;

import dev.kiln.Kiln;
import dev.kiln.runtime.Grid;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.ElementType;
import dev.kiln.target.Format;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.process.ProcFiles;
import dev.kiln.target.tool.ScratchFolder;
import dev.kiln.testing.Inputs;
import dev.kiln.testing.Run;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** How Kiln grows: with cores, with the size of a module, and with the number of kernels. */
final class Scaling {
    private static final TargetAttribute SM_90 = TargetAttribute.parse("sm_90");
    private static final CompileOptions PTX = Bench.UNCACHED.withFormat(Format.ASSEMBLY);

    private Scaling() {}

    static void parallel() {
        String ir = Inputs.text("clang20-block-sum.ll");
        List<KernelModule> modules = IntStream.range(0, 200)
                .mapToObj(i -> KernelModule.of("ll", "sum.ll", ir.replace("@block_sum", "@block_sum" + i)))
                .toList();
        var compiler = Kiln.compiler();
        Samples one = Samples.of(4, 7, _ -> modules.forEach(module -> compiler.compile(module, SM_90, PTX)));
        Samples all = Samples.of(
                4,
                7,
                _ -> modules.stream()
                        .map(module -> compiler.compileAsync(module, List.of(SM_90), PTX))
                        .toList()
                        .forEach(CompletableFuture::join));
        all.report("200 modules on " + Runtime.getRuntime().availableProcessors() + " cores", "one thread", one);
    }

    static void size() {
        String ir = Inputs.text("portable-block-sum.ll");
        String kernel = ir.substring(ir.indexOf("define"), ir.indexOf("declare"));
        for (int kernels : new int[] {20, 200, 2000}) {
            var text = new StringBuilder(ir);
            for (int i = 1; i < kernels; i++) {
                text.append(kernel.replace("@block_sum", "@block_sum" + i));
            }
            var module = KernelModule.of("ll", "many.ll", text.toString());
            Samples.of(1, 3, _ -> Kiln.compiler().compile(module, SM_90, PTX))
                    .report(kernels + " kernels to PTX, peak RSS " + status("VmHWM") + " MiB");
        }
    }

    /** In a child whose heap is all resident from the start, so that any growth is native memory. */
    static void memory() {
        try (var folder = ScratchFolder.create()) {
            List<Object> command = new ArrayList<>(Bench.java(Scaling.class));
            command.addAll(1, List.of("-Xms128m", "-Xmx128m", "-XX:+AlwaysPreTouch"));
            System.out.print(Run.of(Bench.cachesIn(folder.path()), command).output());
        }
    }

    public static void main(String[] arguments) {
        try (var device = Kiln.defaultDevice();
                var out = device.allocate(ElementType.I32, 1)) {
            for (int i = 1; i <= 5000; i++) {
                device.kernel(KernelModule.of(
                                "ll",
                                "k.ll",
                                "define void @k(ptr %p) \"kiln.kernel\" { store i32 " + i + ", ptr %p ret void }"))
                        .launch(Grid.blocks(1).withBlock(1), out);
                if (out.toIntArray()[0] != i) {
                    throw new AssertionError("kernel " + i + " gave another's result");
                }
                if (i % 1000 == 0) {
                    System.gc();
                    long heap = ManagementFactory.getMemoryMXBean()
                            .getHeapMemoryUsage()
                            .getUsed();
                    System.out.printf(
                            Locale.ROOT,
                            "%d kernels on %s: RSS %d MiB, heap %.1f MiB, device free %d MiB%n",
                            i,
                            device.info().id(),
                            status("VmRSS"),
                            heap / 1048576.0,
                            device.freeMemory() >> 20);
                }
            }
        }
    }

    /** Returns a size from Linux's account of this process, in MiB, or 0. */
    static long status(String key) {
        return ProcFiles.bytes("/proc/self/status", key) >> 20;
    }
}
