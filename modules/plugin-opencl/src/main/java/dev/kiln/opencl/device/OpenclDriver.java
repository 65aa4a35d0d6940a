package dev.kiln.opencl.device;

import dev.kiln.opencl.abi.OpenclAbi;
import dev.kiln.runtime.DeviceInfo;
import dev.kiln.runtime.DeviceOptions;
import dev.kiln.runtime.spi.DeviceContext;
import dev.kiln.runtime.spi.Discovery;
import dev.kiln.runtime.spi.Driver;
import dev.kiln.runtime.spi.Fit;
import dev.kiln.target.Finding;
import dev.kiln.target.Format;
import dev.kiln.target.GpuObject;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The devices of OpenCL that take SPIR-V. */
public final class OpenclDriver implements Driver {
    static final String ID = "opencl";

    /** For {@link java.util.ServiceLoader}. */
    public OpenclDriver() {}

    @Override
    public int spiVersion() {
        return SPI_VERSION;
    }

    @Override
    public String id() {
        return ID;
    }

    @Override
    public boolean isGpu() {
        return true;
    }

    @Override
    public boolean competesForDefault() {
        return false;
    }

    @Override
    public Discovery discover() {
        Installation opencl = Installation.get();
        return opencl.devices().isEmpty()
                ? Discovery.absent(String.join("; ", opencl.flaws()) + "; " + Installation.REMEDY)
                : Discovery.of(IntStream.range(0, opencl.devices().size())
                        .mapToObj(index -> opencl.devices().get(index).describe(index))
                        .toList());
    }

    @Override
    public List<Finding> diagnose() {
        Installation opencl = Installation.get();
        String flaws = String.join("; ", opencl.flaws());
        return List.of(
                opencl.devices().isEmpty()
                        ? Finding.missing("OpenCL", flaws, Installation.REMEDY)
                        : Finding.found(
                                "OpenCL",
                                opencl.library() + " with "
                                        + opencl.devices().stream()
                                                .map(Hardware::version)
                                                .distinct()
                                                .collect(Collectors.joining(" and "))
                                        + (flaws.isEmpty() ? "" : "; " + flaws)));
    }

    @Override
    public DeviceInfo configure(DeviceInfo device, DeviceOptions options) {
        return options.subgroupSize().orElse(0) == 64 && hardware(device).hasSubgroupsOf(64)
                ? device.toBuilder()
                        .subgroupSize(64)
                        .target(OpenclAbi.withSubgroupSize(device.target(), 64))
                        .build()
                : device;
    }

    @Override
    public Fit rank(GpuObject object, DeviceInfo device) {
        if (!object.target().name().equals(OpenclAbi.TARGET)) {
            return Fit.none("code for " + object.target() + " does not run on OpenCL");
        } else if (object.format() != Format.BINARY) {
            return Fit.none("OpenCL runs the format binary, not " + object.format());
        } else if (!OpenclAbi.VERSION.equals(object.properties().get(OpenclAbi.VERSION_PROPERTY))) {
            return Fit.none("another plug-in, or a later version of this one, made it");
        } else if (OpenclAbi.subgroupSize(object.target()) != device.subgroupSize()) {
            return Fit.none("it is for subgroups of " + OpenclAbi.subgroupSize(object.target()));
        } else if (device.target().flag(OpenclAbi.NO_HOST_ATOMICS)
                && !object.target().flag(OpenclAbi.NO_HOST_ATOMICS)) {
            return Fit.none("it needs atomics on the host's memory");
        }
        return Fit.of(object.target().flag(OpenclAbi.NO_HOST_ATOMICS) ? 0 : 1);
    }

    @Override
    public DeviceContext open(DeviceInfo device) {
        return Signals.keep(() -> new OpenclContext(hardware(device)));
    }

    private static Hardware hardware(DeviceInfo device) {
        return Installation.get().devices().get(device.index());
    }
}
