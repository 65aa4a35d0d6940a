package dev.kiln.cli;

import dev.kiln.compiler.Compiler;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.DeviceOptions;
import dev.kiln.runtime.Devices;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Kernel;
import dev.kiln.runtime.spi.KernelResolver;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.GpuBinary;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.KilnException;
import dev.kiln.target.TargetAttribute;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "Compile a kernel, or load a finished one, and launch it once.",
        customSynopsis = "kiln run FILE [OPTION]... ARG...",
        sortOptions = false,
        footerHeading = "%nExamples:%n",
        footer = {
            "  kiln run sum.ll --grid 4 --block 256 --print 1 'f32[1000]=iota' 'f32[4]=0' i32=1000",
            "  kiln run Saxpy.java --device host --block 64 --save 2=out.npy f32=2 x.npy y.npy"
        })
final class RunCommand implements Action {
    @Parameters(index = "0", paramLabel = "FILE", description = "Source or finished code, as for compile.")
    Path file = Path.of("");

    @Parameters(
            index = "1..*",
            paramLabel = "ARG",
            description = "A scalar (i32=5, f32=1.5) or a buffer (f32[1024]=0, f32[4x8]=iota, i32[3]=7,8,9, x.npy)."
                    + " Types: i8 i16 i32 i64 f16 bf16 f32 f64, and record for the parameter's own.")
    List<String> words = new ArrayList<>();

    @Option(
            names = "--device",
            paramLabel = "NAME[:N]",
            description = "host, cuda, hip, jvm or a plug-in's. Default: KILN_DEVICE, else the best GPU, else host.")
    @Nullable
    String deviceName;

    @Option(names = "--grid", paramLabel = "X[,Y[,Z]]", description = "The number of blocks (default 1).")
    String blocks = "1";

    @Option(
            names = "--block",
            paramLabel = "X[,Y[,Z]]",
            description = "The threads in a block (default 1, or those that the kernel requires).")
    @Nullable
    String threads;

    @Option(names = "--shared", paramLabel = "BYTES", description = "Dynamic shared memory for each block.")
    String sharedBytes = "0";

    @Option(
            names = "--subgroup-size",
            paramLabel = "N",
            description = "On the host, jvm and opencl, 32 (default) or 64.")
    @Nullable
    String subgroupSize;

    @Option(
            names = "--sanitize",
            description = "Run on the host, and report invalid accesses, races and reads of unwritten shared memory.")
    boolean sanitize;

    @Option(
            names = "--print",
            paramLabel = "INDEX",
            description = "Afterwards print this buffer, one element a line. Every ARG counts, from 0.")
    List<String> prints = new ArrayList<>();

    @Option(names = "--save", paramLabel = "INDEX=FILE.npy", description = "Afterwards save this buffer.")
    List<String> saves = new ArrayList<>();

    @Option(
            names = "--time",
            description = "Afterwards time more runs, and print the time, registers, spills and occupancy on stderr.")
    boolean time;

    @Mixin
    CompileFlags flags = new CompileFlags();

    @Override
    public int run(Terminal terminal) {
        List<TargetAttribute> targets = flags.targets();
        CompileOptions checked = flags.options();
        grid("1"); // A wrong flag is reported before any work.
        DeviceOptions deviceOptions = deviceOptions().withSanitize(sanitize);
        var call = new KernelCall(words, prints, saves, new InputFiles(List.of(file), flags.inputs()));
        try (var installed = flags.plugins.install()) {
            Compiler compiler = installed.compiler();
            compiler.check(targets, checked);
            KernelResolver resolver = (module, target, options) -> {
                GpuBinary binary = targets.isEmpty()
                        ? compiler.compileForDevice(module, target, options)
                        : compiler.compile(module, targets, options);
                terminal.warnings(binary);
                requireOneKernel(binary);
                return Optional.of(binary);
            };
            // The device makes its context in the background, while the kernel compiles.
            try (Device device = open(installed.devices().withResolvers(List.of(resolver)), deviceOptions)) {
                CompileOptions options = flags.withDumps(flags.withLibraries(checked), file, terminal);
                Kernel kernel = device.withOptions(options).kernel(flags.module(file));
                Grid grid = grid(kernel.signature().properties().getOrDefault(KernelSignature.REQUIRED_BLOCK, "1"));
                call.run(device, kernel, grid, time, terminal);
            }
        }
        return 0;
    }

    private Device open(Devices devices, DeviceOptions options) {
        try {
            String name = deviceName == null && sanitize ? "host" : deviceName;
            return name == null ? devices.openDefault(options) : devices.open(name, options);
        } catch (IllegalArgumentException unknownName) {
            throw new UsageException(String.valueOf(unknownName.getMessage()));
        }
    }

    private void requireOneKernel(GpuBinary binary) {
        List<KernelSignature> kernels = binary.objects().getFirst().kernels();
        if (kernels.size() > 1 && flags.kernel == null) {
            throw new KilnException(file + " has " + kernels.size() + " kernels. Pick one with --kernel: "
                    + String.join(
                            ", ", kernels.stream().map(KernelSignature::name).toList()));
        }
    }

    private Grid grid(String usualBlock) {
        int[] count = sizes(blocks, "--grid");
        int[] size = sizes(Objects.requireNonNullElse(threads, usualBlock), "--block");
        try {
            return Grid.blocks(count[0], count[1], count[2])
                    .withBlock(size[0], size[1], size[2])
                    .withSharedBytes(Words.number(sharedBytes, "--shared", 0, Integer.MAX_VALUE));
        } catch (IllegalArgumentException e) {
            throw new UsageException(String.valueOf(e.getMessage()));
        }
    }

    private static int[] sizes(String text, String flag) {
        String[] given = text.split(",", -1);
        int[] sizes = {1, 1, 1};
        if (given.length > sizes.length) {
            throw new UsageException(flag + " takes X[,Y[,Z]], not '" + text + "'");
        }
        for (int i = 0; i < given.length; i++) {
            sizes[i] = Words.number(given[i], "each size in " + flag, 1, Integer.MAX_VALUE);
        }
        return sizes;
    }

    private DeviceOptions deviceOptions() {
        if (subgroupSize == null) {
            return DeviceOptions.defaults();
        }
        int size = Words.number(subgroupSize, "--subgroup-size", 1, 1024);
        if (Integer.bitCount(size) != 1) {
            throw new UsageException("--subgroup-size must be a power of two, such as 32 or 64, not " + size);
        }
        return DeviceOptions.defaults().withSubgroupSize(size);
    }
}
