package dev.kiln.cuda;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.kiln.runtime.nativecall.Binding;
import dev.kiln.runtime.nativecall.Call;
import dev.kiln.runtime.nativecall.Codes;
import dev.kiln.runtime.nativecall.Dialect;
import dev.kiln.runtime.nativecall.Natives;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;

/** The names in {@code libcuda}. Where a symbol has {@code _v2}, the plain one is mostly the 32-bit function. */
final class CudaDialect implements Dialect {
    static final CudaDialect INSTANCE = new CudaDialect();

    private CudaDialect() {}

    @Override
    public List<String> symbols(Call call) {
        return switch (call) {
            case INIT -> List.of("cuInit");
            case VERSION -> List.of("cuDriverGetVersion");
            case ERROR_NAME -> List.of("cuGetErrorName");
            case ERROR_TEXT -> List.of("cuGetErrorString");
            case DEVICE_COUNT -> List.of("cuDeviceGetCount");
            case DEVICE_GET -> List.of("cuDeviceGet");
            case DEVICE_NAME -> List.of("cuDeviceGetName");
            case DEVICE_MEMORY -> List.of("cuDeviceTotalMem_v2");
            case DEVICE_ATTRIBUTE -> List.of("cuDeviceGetAttribute");
            case GET_CURRENT -> List.of("cuCtxGetCurrent");
            case SET_CURRENT -> List.of("cuCtxSetCurrent");
            case EXCHANGE_CAPTURE_MODE -> List.of("cuThreadExchangeStreamCaptureMode");
            case MEMORY_INFO -> List.of("cuMemGetInfo_v2");
            case ALLOCATE -> List.of("cuMemAlloc_v2");
            case FREE -> List.of("cuMemFree_v2");
            case ALLOCATE_PINNED -> List.of("cuMemHostAlloc");
            case MAP_PINNED -> List.of("cuMemHostGetDevicePointer_v2");
            case FREE_PINNED -> List.of("cuMemFreeHost");
            case COPY_TO_DEVICE -> List.of("cuMemcpyHtoDAsync_v2");
            case COPY_TO_HOST -> List.of("cuMemcpyDtoHAsync_v2");
            case COPY_ON_DEVICE -> List.of("cuMemcpyDtoDAsync_v2");
            case FILL_8 -> List.of("cuMemsetD8Async");
            case FILL_16 -> List.of("cuMemsetD16Async");
            case FILL_32 -> List.of("cuMemsetD32Async");
            case STREAM_CREATE -> List.of("cuStreamCreate");
            case STREAM_DESTROY -> List.of("cuStreamDestroy_v2");
            case STREAM_SYNCHRONIZE -> List.of("cuStreamSynchronize");
            case STREAM_WAIT -> List.of("cuStreamWaitEvent");
            case STREAM_IS_CAPTURING -> List.of("cuStreamIsCapturing");
            case EVENT_CREATE -> List.of("cuEventCreate");
            case EVENT_DESTROY -> List.of("cuEventDestroy_v2");
            case EVENT_RECORD -> List.of("cuEventRecord");
            case EVENT_QUERY -> List.of("cuEventQuery");
            case EVENT_SYNCHRONIZE -> List.of("cuEventSynchronize");
            case EVENT_ELAPSED -> List.of("cuEventElapsedTime_v2", "cuEventElapsedTime");
            case MODULE_LOAD -> List.of("cuModuleLoadDataEx");
            case MODULE_UNLOAD -> List.of("cuModuleUnload");
            case MODULE_FUNCTION -> List.of("cuModuleGetFunction");
            case MODULE_GLOBAL -> List.of("cuModuleGetGlobal_v2");
            case FUNCTION_ATTRIBUTE -> List.of("cuFuncGetAttribute");
            case OCCUPANCY -> List.of("cuOccupancyMaxPotentialBlockSize");
            case LAUNCH -> List.of("cuLaunchKernel");
            case RETAIN_CONTEXT -> List.of("cuDevicePrimaryCtxRetain");
            case SET_FUNCTION_ATTRIBUTE -> List.of("cuFuncSetAttribute");
            case LINK_CREATE -> List.of("cuLinkCreate_v2");
            case LINK_ADD -> List.of("cuLinkAddData_v2");
            case LINK_COMPLETE -> List.of("cuLinkComplete");
            case LINK_DESTROY -> List.of("cuLinkDestroy");
            case DEVICE_PROPERTIES -> List.of();
        };
    }

    @Override
    public Optional<String> explain(Binding binding, Call question, int code) {
        try (var arena = Arena.ofConfined()) {
            MemorySegment text = arena.allocate(JAVA_LONG);
            boolean known = (int) binding.call(question, code, text.address()) == Codes.SUCCESS;
            return known ? Natives.string(text.get(JAVA_LONG, 0)) : Optional.empty();
        }
    }

    @Override
    public boolean losesDevice(Call call, int code) {
        return switch (code) {
            case CudaHeader.CUDA_ERROR_ECC_UNCORRECTABLE,
                    CudaHeader.CUDA_ERROR_CONTAINED,
                    CudaHeader.CUDA_ERROR_ILLEGAL_ADDRESS,
                    CudaHeader.CUDA_ERROR_LAUNCH_TIMEOUT,
                    CudaHeader.CUDA_ERROR_CONTEXT_IS_DESTROYED,
                    CudaHeader.CUDA_ERROR_ASSERT,
                    CudaHeader.CUDA_ERROR_HARDWARE_STACK_ERROR,
                    CudaHeader.CUDA_ERROR_ILLEGAL_INSTRUCTION,
                    CudaHeader.CUDA_ERROR_MISALIGNED_ADDRESS,
                    CudaHeader.CUDA_ERROR_INVALID_ADDRESS_SPACE,
                    CudaHeader.CUDA_ERROR_INVALID_PC,
                    CudaHeader.CUDA_ERROR_LAUNCH_FAILED,
                    CudaHeader.CUDA_ERROR_TENSOR_MEMORY_LEAK,
                    CudaHeader.CUDA_ERROR_MPS_CLIENT_TERMINATED,
                    CudaHeader.CUDA_ERROR_EXTERNAL_DEVICE -> true;
            default -> false;
        };
    }
}
