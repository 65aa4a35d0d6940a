package dev.kiln.hip;

import dev.kiln.object.amd.Compatibility;
import dev.kiln.runtime.DeviceInfo;
import dev.kiln.runtime.nativecall.Binding;
import dev.kiln.runtime.nativecall.Calls;
import dev.kiln.runtime.nativecall.DeviceBinding;
import dev.kiln.runtime.nativecall.RelaxedCapture;
import dev.kiln.runtime.spi.DeviceContext;
import dev.kiln.runtime.spi.Discovery;
import dev.kiln.runtime.spi.Driver;
import dev.kiln.runtime.spi.Fit;
import dev.kiln.target.Finding;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KilnException;
import java.util.List;

/** AMD GPUs, through HIP's module API. */
public final class HipDriver implements Driver {
    static final String ID = "hip";

    /** For {@link java.util.ServiceLoader}. */
    public HipDriver() {}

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
        return HipProbe.get().discovery();
    }

    @Override
    public List<Finding> diagnose() {
        return List.of(HipProbe.get().finding());
    }

    @Override
    public Fit rank(GpuObject object, DeviceInfo device) {
        Compatibility rules = HipProbe.get().rules().get(device.index());
        String reason = rules.whyNot(object).orElse(null);
        return reason == null ? Fit.of(rules.rank(object)) : Fit.none(reason);
    }

    @Override
    public DeviceContext open(DeviceInfo device) {
        HipProbe probe = HipProbe.get();
        Calls calls = probe.calls();
        if (calls == null) {
            throw new KilnException(probe.discovery().reason());
        }
        Binding binding = new RelaxedCapture(calls.binding());
        // An only device is always the current one.
        if (probe.rules().size() > 1) {
            binding = DeviceBinding.ofDevice(binding, device.index());
        }
        return new HipContext(
                new Calls(binding, HipDialect.INSTANCE), device, probe.rules().get(device.index()));
    }
}
