package dev.kiln.cuda;

/** Constants of {@code cuda.h}, under its names. A test compares each with the header. */
final class CudaHeader {
    static final int CUDA_ERROR_STUB_LIBRARY = 34;
    static final int CUDA_ERROR_INVALID_IMAGE = 200;
    static final int CUDA_ERROR_NO_BINARY_FOR_GPU = 209;
    static final int CUDA_ERROR_ECC_UNCORRECTABLE = 214;
    static final int CUDA_ERROR_UNSUPPORTED_PTX_VERSION = 222;
    static final int CUDA_ERROR_CONTAINED = 226;
    static final int CUDA_ERROR_ILLEGAL_ADDRESS = 700;
    static final int CUDA_ERROR_LAUNCH_TIMEOUT = 702;
    static final int CUDA_ERROR_CONTEXT_IS_DESTROYED = 709;
    static final int CUDA_ERROR_ASSERT = 710;
    static final int CUDA_ERROR_HARDWARE_STACK_ERROR = 714;
    static final int CUDA_ERROR_ILLEGAL_INSTRUCTION = 715;
    static final int CUDA_ERROR_MISALIGNED_ADDRESS = 716;
    static final int CUDA_ERROR_INVALID_ADDRESS_SPACE = 717;
    static final int CUDA_ERROR_INVALID_PC = 718;
    static final int CUDA_ERROR_LAUNCH_FAILED = 719;
    static final int CUDA_ERROR_TENSOR_MEMORY_LEAK = 721;
    static final int CUDA_ERROR_SYSTEM_DRIVER_MISMATCH = 803;
    static final int CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE = 804;
    static final int CUDA_ERROR_MPS_CLIENT_TERMINATED = 810;
    static final int CUDA_ERROR_EXTERNAL_DEVICE = 911;

    static final int CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK = 1;
    static final int CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X = 2;
    static final int CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y = 3;
    static final int CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z = 4;
    static final int CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X = 5;
    static final int CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y = 6;
    static final int CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z = 7;
    static final int CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK = 8;
    static final int CU_DEVICE_ATTRIBUTE_WARP_SIZE = 10;
    static final int CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT = 16;
    static final int CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR = 39;
    static final int CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR = 75;
    static final int CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR = 76;
    static final int CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN = 97;

    static final int CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES = 8;
    static final int CU_LAUNCH_PARAM_END = 0;
    static final int CU_MEMORYTYPE_HOST = 1;
    static final int CU_MEMORYTYPE_DEVICE = 2;

    static final int CU_JIT_MAX_REGISTERS = 0;
    static final int CU_JIT_INFO_LOG_BUFFER = 3;
    static final int CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES = 4;
    static final int CU_JIT_ERROR_LOG_BUFFER = 5;
    static final int CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES = 6;
    static final int CU_JIT_OPTIMIZATION_LEVEL = 7;
    static final int CU_JIT_TARGET = 9;
    static final int CU_JIT_GENERATE_DEBUG_INFO = 11;
    static final int CU_JIT_LOG_VERBOSE = 12;
    static final int CU_JIT_GENERATE_LINE_INFO = 13;
    static final int CU_JIT_INPUT_PTX = 1;
    static final int CU_COMPUTE_ACCELERATED_TARGET_BASE = 0x10000;
    static final int CU_COMPUTE_FAMILY_TARGET_BASE = 0x20000;

    static final int CU_TENSOR_MAP_DATA_TYPE_UINT8 = 0;
    static final int CU_TENSOR_MAP_DATA_TYPE_UINT16 = 1;
    static final int CU_TENSOR_MAP_DATA_TYPE_INT32 = 3;
    static final int CU_TENSOR_MAP_DATA_TYPE_INT64 = 5;
    static final int CU_TENSOR_MAP_DATA_TYPE_FLOAT16 = 6;
    static final int CU_TENSOR_MAP_DATA_TYPE_FLOAT32 = 7;
    static final int CU_TENSOR_MAP_DATA_TYPE_FLOAT64 = 8;
    static final int CU_TENSOR_MAP_DATA_TYPE_BFLOAT16 = 9;
    static final int CU_TENSOR_MAP_INTERLEAVE_NONE = 0;
    static final int CU_TENSOR_MAP_SWIZZLE_NONE = 0;
    static final int CU_TENSOR_MAP_SWIZZLE_32B = 1;
    static final int CU_TENSOR_MAP_SWIZZLE_64B = 2;
    static final int CU_TENSOR_MAP_SWIZZLE_128B = 3;
    static final int CU_TENSOR_MAP_L2_PROMOTION_L2_128B = 2;
    static final int CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE = 0;

    private CudaHeader() {}
}
