package dev.kiln.hip;

/** Constants and layouts of {@code hip_runtime_api.h}. A test compares each with the header. */
final class HipHeader {
    static final int HIP_ERROR_ECC_NOT_CORRECTABLE = 214;
    static final int HIP_ERROR_ILLEGAL_ADDRESS = 700;
    static final int HIP_ERROR_LAUNCH_TIME_OUT = 702;
    static final int HIP_ERROR_CONTEXT_IS_DESTROYED = 709;
    static final int HIP_ERROR_ASSERT = 710;
    static final int HIP_ERROR_LAUNCH_FAILURE = 719;
    static final int HIP_ERROR_UNKNOWN = 999;

    static final int HIP_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X = 26;
    static final int HIP_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y = 27;
    static final int HIP_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z = 28;
    static final int HIP_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X = 29;
    static final int HIP_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y = 30;
    static final int HIP_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z = 31;
    static final int HIP_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK = 56;
    static final int HIP_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTI_PROCESSOR = 57;
    static final int HIP_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT = 63;
    static final int HIP_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK = 74;
    static final int HIP_DEVICE_ATTRIBUTE_WARP_SIZE = 87;

    static final int HIP_LAUNCH_PARAM_END = 3;

    static final int HIP_MEMCPY_HOST_TO_DEVICE = 1;
    static final int HIP_MEMCPY_DEVICE_TO_HOST = 2;
    static final int HIP_MEMCPY_DEVICE_TO_DEVICE = 3;

    static final int PROPERTIES_BYTES = 792;
    static final int PROPERTIES_ARCH_NAME_OFFSET = 396;

    private HipHeader() {}
}
