package dev.kiln.cuda;

import dev.kiln.object.nvidia.Architecture;
import dev.kiln.object.nvidia.Compatibility;
import dev.kiln.runtime.DeviceInfo;
import dev.kiln.runtime.spi.DeviceContext;
import dev.kiln.runtime.spi.Discovery;
import dev.kiln.runtime.spi.Driver;
import dev.kiln.runtime.spi.Fit;
import dev.kiln.target.Finding;
import dev.kiln.target.Format;
import dev.kiln.target.GpuObject;
import java.util.List;
import java.util.Optional;

/** NVIDIA GPUs, through the CUDA driver API. */
public final class CudaDriver implements Driver {
    static final String ID = "cuda";

    /** For {@link java.util.ServiceLoader}. */
    public CudaDriver() {}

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
    public Discovery discover() {
        return CudaProbe.get().discovery();
    }

    @Override
    public List<Finding> diagnose() {
        CudaProbe probe = CudaProbe.get();
        Cuda cuda = probe.cuda();
        return cuda == null ? List.of(probe.finding()) : List.of(probe.finding(), cuda.binding());
    }

    @Override
    public Optional<Format> requiredFormat(DeviceInfo device) {
        Architecture chip = Architecture.parse(device.target().chip()).orElseThrow();
        return chip.cubinRunsOn(CudaDevices.capability(device)) ? Optional.empty() : Optional.of(Format.ASSEMBLY);
    }

    @Override
    public Fit rank(GpuObject object, DeviceInfo device) {
        Compatibility fit = Compatibility.of(
                object,
                CudaDevices.capability(device),
                CudaProbe.get().require().version());
        return fit.runs() ? Fit.of(fit.rank()) : Fit.none(fit.reason());
    }

    @Override
    public DeviceContext open(DeviceInfo device) {
        Cuda cuda = CudaProbe.get().require();
        return new CudaContext(cuda.on(device.index()), device, cuda.version());
    }
}
