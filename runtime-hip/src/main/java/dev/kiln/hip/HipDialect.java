package dev.kiln.hip;

import dev.kiln.runtime.nativecall.Binding;
import dev.kiln.runtime.nativecall.Call;
import dev.kiln.runtime.nativecall.Dialect;
import dev.kiln.runtime.nativecall.Natives;
import java.util.List;
import java.util.Optional;

/** The names in {@code libamdhip64}. Both symbols for the device's properties fill HIP 5's struct, in every version. */
final class HipDialect implements Dialect {
    static final HipDialect INSTANCE = new HipDialect();

    private HipDialect() {}

    @Override
    public List<String> symbols(Call call) {
        return switch (call) {
            case INIT -> List.of("hipInit");
            case VERSION -> List.of("hipRuntimeGetVersion");
            case ERROR_NAME -> List.of("hipGetErrorName");
            case ERROR_TEXT -> List.of("hipGetErrorString");
            case DEVICE_COUNT -> List.of("hipGetDeviceCount");
            case DEVICE_GET -> List.of("hipDeviceGet");
            case DEVICE_NAME -> List.of("hipDeviceGetName");
            case DEVICE_MEMORY -> List.of("hipDeviceTotalMem");
            case DEVICE_ATTRIBUTE -> List.of("hipDeviceGetAttribute");
            case GET_CURRENT -> List.of("hipGetDevice");
            case SET_CURRENT -> List.of("hipSetDevice");
            case EXCHANGE_CAPTURE_MODE -> List.of("hipThreadExchangeStreamCaptureMode");
            case MEMORY_INFO -> List.of("hipMemGetInfo");
            case ALLOCATE -> List.of("hipMalloc");
            case FREE -> List.of("hipFree");
            case ALLOCATE_PINNED -> List.of("hipHostMalloc");
            case MAP_PINNED -> List.of("hipHostGetDevicePointer");
            case FREE_PINNED -> List.of("hipHostFree");
            case COPY_TO_DEVICE -> List.of("hipMemcpyHtoDAsync");
            case COPY_TO_HOST -> List.of("hipMemcpyDtoHAsync");
            case COPY_ON_DEVICE -> List.of("hipMemcpyDtoDAsync");
            case FILL_8 -> List.of("hipMemsetD8Async");
            case FILL_16 -> List.of("hipMemsetD16Async");
            case FILL_32 -> List.of("hipMemsetD32Async");
            case STREAM_CREATE -> List.of("hipStreamCreateWithFlags");
            case STREAM_DESTROY -> List.of("hipStreamDestroy");
            case STREAM_SYNCHRONIZE -> List.of("hipStreamSynchronize");
            case STREAM_WAIT -> List.of("hipStreamWaitEvent");
            case STREAM_IS_CAPTURING -> List.of("hipStreamIsCapturing");
            case EVENT_CREATE -> List.of("hipEventCreateWithFlags");
            case EVENT_DESTROY -> List.of("hipEventDestroy");
            case EVENT_RECORD -> List.of("hipEventRecord");
            case EVENT_QUERY -> List.of("hipEventQuery");
            case EVENT_SYNCHRONIZE -> List.of("hipEventSynchronize");
            case EVENT_ELAPSED -> List.of("hipEventElapsedTime");
            case MODULE_LOAD -> List.of("hipModuleLoadData");
            case MODULE_UNLOAD -> List.of("hipModuleUnload");
            case MODULE_FUNCTION -> List.of("hipModuleGetFunction");
            case MODULE_GLOBAL -> List.of("hipModuleGetGlobal");
            case FUNCTION_ATTRIBUTE -> List.of("hipFuncGetAttribute");
            case OCCUPANCY -> List.of("hipModuleOccupancyMaxPotentialBlockSize");
            case RESIDENT_BLOCKS -> List.of("hipModuleOccupancyMaxActiveBlocksPerMultiprocessor");
            case LAUNCH -> List.of("hipModuleLaunchKernel");
            case GRAPH_CREATE -> List.of("hipGraphCreate");
            case GRAPH_ADD_LAUNCH -> List.of("hipGraphAddKernelNode");
            case GRAPH_ADD_COPY -> List.of("hipGraphAddMemcpyNode1D");
            case GRAPH_ADD_FILL -> List.of("hipGraphAddMemsetNode");
            case GRAPH_INSTANTIATE -> List.of("hipGraphInstantiateWithFlags");
            case GRAPH_SET_LAUNCH -> List.of("hipGraphExecKernelNodeSetParams");
            case GRAPH_LAUNCH -> List.of("hipGraphLaunch");
            case GRAPH_DESTROY_INSTANCE -> List.of("hipGraphExecDestroy");
            case GRAPH_DESTROY -> List.of("hipGraphDestroy");
            case DEVICE_PROPERTIES -> List.of("hipGetDevicePropertiesR0000", "hipGetDeviceProperties");
            case RETAIN_CONTEXT,
                    SET_FUNCTION_ATTRIBUTE,
                    ENCODE_TENSOR_MAP,
                    LINK_CREATE,
                    LINK_ADD,
                    LINK_COMPLETE,
                    LINK_DESTROY -> List.of();
        };
    }

    /** HIP answers for a code that it does not know as it does for {@code hipErrorUnknown}. */
    @Override
    public Optional<String> explain(Binding binding, Call question, int code) {
        Optional<String> text = Natives.string(binding.call(question, code));
        boolean unnamed = code != HipHeader.HIP_ERROR_UNKNOWN && text.equals(Optional.of("hipErrorUnknown"));
        return unnamed ? Optional.empty() : text;
    }

    @Override
    public boolean losesDevice(Call call, int code) {
        return switch (code) {
            case HipHeader.HIP_ERROR_ECC_NOT_CORRECTABLE,
                    HipHeader.HIP_ERROR_ILLEGAL_ADDRESS,
                    HipHeader.HIP_ERROR_LAUNCH_TIME_OUT,
                    HipHeader.HIP_ERROR_CONTEXT_IS_DESTROYED,
                    HipHeader.HIP_ERROR_ASSERT -> true;
            // From the launch itself it means only that the block is too large for the kernel.
            case HipHeader.HIP_ERROR_LAUNCH_FAILURE -> call != Call.LAUNCH;
            default -> false;
        };
    }
}
