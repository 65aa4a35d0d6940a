package dev.kiln.host.device;

import dev.kiln.host.abi.Cpu;
import dev.kiln.host.abi.HostAbi;
import dev.kiln.runtime.DeviceInfo;
import dev.kiln.runtime.DeviceOptions;
import dev.kiln.runtime.spi.DeviceContext;
import dev.kiln.runtime.spi.Discovery;
import dev.kiln.runtime.spi.Driver;
import dev.kiln.runtime.spi.Fit;
import dev.kiln.target.Format;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.process.ProcFiles;
import dev.kiln.target.tool.Platform;
import java.util.List;
import java.util.Optional;

/** The driver {@code host}, whose one device is all of this machine's cores. */
public final class HostDriver implements Driver {
    private static final String AGAIN = "; compile the kernel again on this machine";

    /** Loads nothing. */
    public HostDriver() {}

    @Override
    public int spiVersion() {
        return SPI_VERSION;
    }

    @Override
    public String id() {
        return HostAbi.NAME;
    }

    @Override
    public boolean isGpu() {
        return false;
    }

    @Override
    public Discovery discover() {
        if (!Platform.isLinux()) {
            return Discovery.absent("the host device runs on Linux only");
        }
        return Discovery.of(List.of(DeviceInfo.builder(id(), 0, Cpu.model(), TargetAttribute.of(id(), ""))
                .totalMemory(totalMemory())
                .multiprocessors(Runtime.getRuntime().availableProcessors())
                .subgroupSize(HostAbi.DEFAULT_SUBGROUP_SIZE)
                .maxThreadsPerBlock(HostAbi.MAX_THREADS)
                .maxSharedBytes(HostAbi.MAX_SHARED_BYTES)
                .maxArgumentBytes(LaunchRecord.MAX_ARGUMENT_BYTES)
                .blocksMayWait(true)
                .build()));
    }

    /** Returns the machine's memory, or a container's limit if that is less. */
    private static long totalMemory() {
        long reported = ProcFiles.bytes("/proc/meminfo", "MemTotal");
        long machine = reported > 0 ? reported : 4 * Runtime.getRuntime().maxMemory();
        return Math.min(machine, number(ProcFiles.read("/sys/fs/cgroup/memory.max"), machine));
    }

    private static long number(String text, long otherwise) {
        try {
            return Long.parseLong(text.strip());
        } catch (NumberFormatException none) {
            return otherwise;
        }
    }

    @Override
    public DeviceInfo configure(DeviceInfo device, DeviceOptions options) {
        int size = options.subgroupSize().orElse(device.subgroupSize());
        TargetAttribute target =
                options.sanitize() ? device.target().withFlag(TargetAttribute.SANITIZE, true) : device.target();
        return size != 32 && size != 64
                ? device
                : device.toBuilder()
                        .subgroupSize(size)
                        .target(HostAbi.withSubgroupSize(target, size))
                        .build();
    }

    @Override
    public Fit rank(GpuObject object, DeviceInfo device) {
        if (!object.target().name().equals(id())) {
            return Fit.none("code for " + object.target() + " does not run on the host");
        }
        if (object.format() != Format.BINARY) {
            return Fit.none("the host runs the format binary, not " + object.format());
        }
        if (!HostAbi.VERSION.equals(object.properties().get(HostAbi.VERSION_PROPERTY))) {
            return Fit.none("another version of Kiln made it" + AGAIN);
        }
        boolean sanitized = object.target().flag(TargetAttribute.SANITIZE);
        if (sanitized != device.target().flag(TargetAttribute.SANITIZE)) {
            return Fit.none(
                    sanitized
                            ? "it was compiled for the sanitizer, and the device was opened without it"
                            : "it was not compiled for the sanitizer, which could not check it; run the source instead");
        }
        for (KernelSignature kernel : object.kernels()) {
            long size = kernel.number(KernelSignature.SUBGROUP_SIZE).orElse(device.subgroupSize());
            if (size != device.subgroupSize()) {
                return Fit.none("it was compiled for a subgroup size of " + size + ", and the device was opened with "
                        + device.subgroupSize() + "; open it with " + size + ", or compile for host,"
                        + HostAbi.SUBGROUP_SIZE + "=" + device.subgroupSize());
            }
        }
        Optional<String> lack = Cpu.lacks(object);
        return lack.isPresent()
                ? Fit.none(lack.get() + AGAIN)
                : Fit.of(Cpu.rank(object.target().chip()));
    }

    @Override
    public DeviceContext open(DeviceInfo device) {
        return new HostContext(device);
    }
}
