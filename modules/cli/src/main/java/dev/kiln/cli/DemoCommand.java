package dev.kiln.cli;

import dev.kiln.Kiln;
import dev.kiln.compiler.Compiler;
import dev.kiln.gpu.Gpu;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Grid;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelModule;
import dev.kiln.target.KilnException;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.tool.SafeFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Command;

@Command(
        description = "Compile a Java kernel for NVIDIA, AMD and the CPU, and run it on the best device."
                + " It needs no toolkit and no GPU.",
        footerHeading = "%nExamples:%n",
        footer = {"  kiln demo", "  KILN_DEVICE=host kiln demo"})
final class DemoCommand implements Action {
    private static final int LENGTH = 1 << 20;
    private static final float FACTOR = 2.5f;

    static void saxpy(float a, float[] x, float[] y) {
        int i = Gpu.globalIdX();
        if (i < y.length) {
            y[i] += a * x[i];
        }
    }

    @Override
    public int run(Terminal terminal) {
        terminal.println("Compiling the Java method saxpy, y[i] += a * x[i]:");
        KernelModule saxpy = KernelModule.ofMethod(DemoCommand.class, "saxpy", "(F[F[F)V");
        try (Compiler compiler = Kiln.compiler()) {
            GpuObject ptx = compile(compiler, saxpy, "sm_75", Format.ASSEMBLY);
            GpuObject hsaco = compile(compiler, saxpy, "gfx942", Format.BINARY);
            GpuObject host = compile(compiler, saxpy, "host", Format.BINARY);
            Path folder = temporaryFolder();
            save("NVIDIA", ptx, folder.resolve("saxpy.ptx"), terminal);
            save("AMD   ", hsaco, folder.resolve("saxpy.hsaco"), terminal);
            terminal.println("  CPU     " + host + ", " + host.size() + " bytes");
        }
        try (Device device = Kiln.defaultDevice()) {
            terminal.println("Running it on " + device.info());
            launchAndCheck(device, saxpy);
        }
        terminal.println("OK: all " + LENGTH + " results match the same loop on the JVM.");
        return 0;
    }

    private static GpuObject compile(Compiler compiler, KernelModule module, String target, Format format) {
        return compiler.compile(
                        module,
                        TargetAttribute.parse(target),
                        CompileOptions.defaults().withFormat(format))
                .objects()
                .getFirst();
    }

    private static void save(String vendor, GpuObject object, Path file, Terminal terminal) {
        SafeFiles.write(file, object.bytes());
        terminal.println("  " + vendor + "  " + object + ", " + object.size() + " bytes: " + file);
    }

    private static void launchAndCheck(Device device, KernelModule saxpy) {
        float[] xs = new float[LENGTH];
        float[] ys = new float[LENGTH];
        for (int i = 0; i < LENGTH; i++) {
            xs[i] = i / 7f;
            ys[i] = 100 - i / 3f;
        }
        try (Buffer x = device.upload(xs);
                Buffer y = device.upload(ys)) {
            device.kernel(saxpy).launch(Grid.cover(LENGTH), FACTOR, x, y);
            float[] results = y.toFloatArray();
            for (int i = 0; i < LENGTH; i++) {
                float expected = ys[i] + FACTOR * xs[i];
                if (Float.compare(results[i], expected) != 0) {
                    throw new KilnException(device.info() + " gave " + results[i] + " for element " + i
                            + ", and the JVM gives " + expected + ". Report this, with the output of 'kiln doctor'");
                }
            }
        }
    }

    private static Path temporaryFolder() {
        try {
            return Files.createTempDirectory("kiln-demo-");
        } catch (IOException e) {
            throw new KilnException(
                    "cannot create a folder in " + System.getProperty("java.io.tmpdir") + ": " + SafeFiles.reason(e),
                    e);
        }
    }
}
