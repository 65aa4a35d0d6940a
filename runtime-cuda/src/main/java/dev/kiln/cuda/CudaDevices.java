package dev.kiln.cuda;

import dev.kiln.object.nvidia.Architecture;
import dev.kiln.object.nvidia.Chips;
import dev.kiln.runtime.DeviceInfo;
import dev.kiln.runtime.nativecall.DeviceQuery;
import dev.kiln.target.TargetAttribute;
import java.util.Objects;

/** Describes NVIDIA GPUs. */
final class CudaDevices {
    private static final String CAPABILITY = "compute-capability";

    private CudaDevices() {}

    static DeviceInfo describe(DeviceQuery device, int driverVersion) {
        int major = device.attribute(CudaHeader.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
        int minor = device.attribute(CudaHeader.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
        boolean largeArguments = major >= 7 && driverVersion >= 12_010;
        return device.describe(
                        CudaDriver.ID, TargetAttribute.of(Architecture.TARGET, Chips.bestFor(major * 10 + minor)))
                .multiprocessors(device.attribute(CudaHeader.CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT))
                .subgroupSize(device.attribute(CudaHeader.CU_DEVICE_ATTRIBUTE_WARP_SIZE))
                .maxThreadsPerBlock(device.attribute(CudaHeader.CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK))
                .maxBlock(
                        device.attribute(CudaHeader.CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X),
                        device.attribute(CudaHeader.CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y),
                        device.attribute(CudaHeader.CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z))
                .maxGrid(
                        device.attribute(CudaHeader.CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X),
                        device.attribute(CudaHeader.CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y),
                        device.attribute(CudaHeader.CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z))
                .maxSharedBytes(Math.max(
                        device.attribute(CudaHeader.CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK),
                        device.attribute(CudaHeader.CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)))
                .maxArgumentBytes(largeArguments ? 32_764 : 4096)
                .property(CAPABILITY, major + "." + minor)
                .property("driver-version", Cuda.versionText(driverVersion))
                .build();
    }

    /** Returns 90 for a device of compute capability 9.0, which may be newer than its target. */
    static int capability(DeviceInfo device) {
        return Integer.parseInt(
                Objects.requireNonNull(device.properties().get(CAPABILITY)).replace(".", ""));
    }
}
