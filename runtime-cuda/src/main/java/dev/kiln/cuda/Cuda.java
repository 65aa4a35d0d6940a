package dev.kiln.cuda;

import dev.kiln.runtime.DeviceInfo;
import dev.kiln.runtime.nativecall.Call;
import dev.kiln.runtime.nativecall.Calls;
import dev.kiln.runtime.nativecall.DeviceBinding;
import dev.kiln.runtime.nativecall.DeviceQuery;
import dev.kiln.runtime.nativecall.RelaxedCapture;
import dev.kiln.target.Finding;
import java.util.List;

/** The process's initialised driver, which has at least one device. Safe for many threads at once. */
final class Cuda {
    private final Calls calls;
    private final int version;
    private final List<DeviceInfo> devices;
    private final BindingChoice choice;
    private final long[] contexts;

    Cuda(Calls calls, int version, List<DeviceInfo> devices) {
        this.calls = calls;
        this.version = version;
        this.devices = List.copyOf(devices);
        contexts = new long[devices.size()];
        choice = new BindingChoice(calls.binding(), version);
    }

    /** Returns 13000 for a driver that supports CUDA 13.0. */
    int version() {
        return version;
    }

    /** Returns "13.0" for 13000. */
    static String versionText(int version) {
        return version / 1000 + "." + version % 1000 / 10;
    }

    List<DeviceInfo> devices() {
        return devices;
    }

    Finding binding() {
        return choice.finding();
    }

    /** Returns calls in a device's primary context, which other libraries share. It is retained once, and kept. */
    Calls on(int index) {
        choice.start();
        long context = primaryContext(index);
        var driver = new RelaxedCapture(choice.get());
        return new Calls(DeviceBinding.ofContext(driver, context, index == 0), CudaDialect.INSTANCE);
    }

    private synchronized long primaryContext(int index) {
        if (contexts[index] == 0) {
            contexts[index] = calls.get(Call.RETAIN_CONTEXT, new DeviceQuery(calls, index).handle());
        }
        return contexts[index];
    }
}
