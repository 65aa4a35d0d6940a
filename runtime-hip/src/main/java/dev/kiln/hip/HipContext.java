package dev.kiln.hip;

import dev.kiln.object.amd.Compatibility;
import dev.kiln.runtime.DeviceInfo;
import dev.kiln.runtime.nativecall.Call;
import dev.kiln.runtime.nativecall.Calls;
import dev.kiln.runtime.nativecall.NativeContext;
import dev.kiln.runtime.spi.DeviceGraph;
import dev.kiln.target.GpuObject;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.OptionalDouble;

/** One AMD GPU. All of its shared memory can be used without asking. */
final class HipContext extends NativeContext {
    private final DeviceInfo device;
    private final Compatibility rules;

    HipContext(Calls calls, DeviceInfo device, Compatibility rules) {
        super(calls, HipHeader.HIP_LAUNCH_PARAM_END);
        this.device = device;
        this.rules = rules;
    }

    @Override
    protected byte[] image(GpuObject object) {
        return rules.image(object);
    }

    @Override
    protected long load(GpuObject object, MemorySegment image) {
        return calls.get(Call.MODULE_LOAD, image.address());
    }

    @Override
    public OptionalDouble occupancy(long function, int blockThreads, int sharedBytes) {
        int attribute = HipHeader.HIP_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTI_PROCESSOR;
        return residentShare(device, attribute, function, blockThreads, sharedBytes);
    }

    @Override
    public Optional<DeviceGraph> createGraph() {
        return Optional.of(new HipGraph(this));
    }

    @Override
    protected void bestBlockSize(long gridSize, long blockSize, long function, int sharedBytes) {
        calls.run(Call.OCCUPANCY, gridSize, blockSize, function, sharedBytes, 0);
    }
}
