package dev.kiln.cuda;

import static dev.kiln.cuda.CType.BYTE;
import static dev.kiln.cuda.CType.CONTEXT;
import static dev.kiln.cuda.CType.CONTEXT_OUT;
import static dev.kiln.cuda.CType.COPY_NODE_PTR;
import static dev.kiln.cuda.CType.EVENT;
import static dev.kiln.cuda.CType.EVENT_OUT;
import static dev.kiln.cuda.CType.FILL_NODE_PTR;
import static dev.kiln.cuda.CType.FLOAT_PTR;
import static dev.kiln.cuda.CType.FUNCTION;
import static dev.kiln.cuda.CType.FUNCTION_OUT;
import static dev.kiln.cuda.CType.GRAPH;
import static dev.kiln.cuda.CType.GRAPH_EXEC;
import static dev.kiln.cuda.CType.GRAPH_EXEC_OUT;
import static dev.kiln.cuda.CType.GRAPH_OUT;
import static dev.kiln.cuda.CType.INT;
import static dev.kiln.cuda.CType.INT_PTR;
import static dev.kiln.cuda.CType.KERNEL_NODE_PTR;
import static dev.kiln.cuda.CType.LINK;
import static dev.kiln.cuda.CType.LINK_OUT;
import static dev.kiln.cuda.CType.LONG;
import static dev.kiln.cuda.CType.LONG_PTR;
import static dev.kiln.cuda.CType.MODULE;
import static dev.kiln.cuda.CType.MODULE_OUT;
import static dev.kiln.cuda.CType.NODE;
import static dev.kiln.cuda.CType.NODE_LIST;
import static dev.kiln.cuda.CType.NODE_OUT;
import static dev.kiln.cuda.CType.NO_CALLBACK;
import static dev.kiln.cuda.CType.PTR;
import static dev.kiln.cuda.CType.PTR_PTR;
import static dev.kiln.cuda.CType.SHORT;
import static dev.kiln.cuda.CType.SIZE_PTR;
import static dev.kiln.cuda.CType.STREAM;
import static dev.kiln.cuda.CType.STREAM_OUT;
import static dev.kiln.cuda.CType.STRING;
import static dev.kiln.cuda.CType.TENSOR_MAP_PTR;

import dev.kiln.runtime.nativecall.Call;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The one declaration of a driver function, from which both bindings make the call.
 *
 * @param symbols the symbols that would serve, best first. Where one has {@code _v2}, the plain one is mostly the
 *     32-bit function
 */
record CudaFunction(List<String> symbols, List<CType> parameters) {
    /** Returns the function that does a job, or null if CUDA has none. */
    static @Nullable CudaFunction of(Call call) {
        return switch (call) {
            case INIT -> declare("cuInit", INT);
            case VERSION -> declare("cuDriverGetVersion", INT_PTR);
            case ERROR_NAME -> declare("cuGetErrorName", INT, PTR_PTR);
            case ERROR_TEXT -> declare("cuGetErrorString", INT, PTR_PTR);
            case DEVICE_COUNT -> declare("cuDeviceGetCount", INT_PTR);
            case DEVICE_GET -> declare("cuDeviceGet", INT_PTR, INT);
            case DEVICE_NAME -> declare("cuDeviceGetName", STRING, INT, INT);
            case DEVICE_MEMORY -> declare("cuDeviceTotalMem_v2", SIZE_PTR, INT);
            case DEVICE_ATTRIBUTE -> declare("cuDeviceGetAttribute", INT_PTR, INT, INT);
            case GET_CURRENT -> declare("cuCtxGetCurrent", CONTEXT_OUT);
            case SET_CURRENT -> declare("cuCtxSetCurrent", CONTEXT);
            case EXCHANGE_CAPTURE_MODE -> declare("cuThreadExchangeStreamCaptureMode", INT_PTR);
            case MEMORY_INFO -> declare("cuMemGetInfo_v2", SIZE_PTR, SIZE_PTR);
            case ALLOCATE -> declare("cuMemAlloc_v2", LONG_PTR, LONG);
            case FREE -> declare("cuMemFree_v2", LONG);
            case ALLOCATE_PINNED -> declare("cuMemHostAlloc", PTR_PTR, LONG, INT);
            case MAP_PINNED -> declare("cuMemHostGetDevicePointer_v2", LONG_PTR, PTR, INT);
            case FREE_PINNED -> declare("cuMemFreeHost", PTR);
            case COPY_TO_DEVICE -> declare("cuMemcpyHtoDAsync_v2", LONG, PTR, LONG, STREAM);
            case COPY_TO_HOST -> declare("cuMemcpyDtoHAsync_v2", PTR, LONG, LONG, STREAM);
            case COPY_ON_DEVICE -> declare("cuMemcpyDtoDAsync_v2", LONG, LONG, LONG, STREAM);
            case FILL_8 -> declare("cuMemsetD8Async", LONG, BYTE, LONG, STREAM);
            case FILL_16 -> declare("cuMemsetD16Async", LONG, SHORT, LONG, STREAM);
            case FILL_32 -> declare("cuMemsetD32Async", LONG, INT, LONG, STREAM);
            case STREAM_CREATE -> declare("cuStreamCreate", STREAM_OUT, INT);
            case STREAM_DESTROY -> declare("cuStreamDestroy_v2", STREAM);
            case STREAM_SYNCHRONIZE -> declare("cuStreamSynchronize", STREAM);
            case STREAM_WAIT -> declare("cuStreamWaitEvent", STREAM, EVENT, INT);
            case STREAM_IS_CAPTURING -> declare("cuStreamIsCapturing", STREAM, INT_PTR);
            case EVENT_CREATE -> declare("cuEventCreate", EVENT_OUT, INT);
            case EVENT_DESTROY -> declare("cuEventDestroy_v2", EVENT);
            case EVENT_RECORD -> declare("cuEventRecord", EVENT, STREAM);
            case EVENT_QUERY -> declare("cuEventQuery", EVENT);
            case EVENT_SYNCHRONIZE -> declare("cuEventSynchronize", EVENT);
            case EVENT_ELAPSED ->
                declare("cuEventElapsedTime_v2", FLOAT_PTR, EVENT, EVENT).orPlainSymbol();
            case MODULE_LOAD -> declare("cuModuleLoadDataEx", MODULE_OUT, PTR, INT, INT_PTR, PTR_PTR);
            case MODULE_UNLOAD -> declare("cuModuleUnload", MODULE);
            case MODULE_FUNCTION -> declare("cuModuleGetFunction", FUNCTION_OUT, MODULE, STRING);
            case MODULE_GLOBAL -> declare("cuModuleGetGlobal_v2", LONG_PTR, SIZE_PTR, MODULE, STRING);
            case FUNCTION_ATTRIBUTE -> declare("cuFuncGetAttribute", INT_PTR, INT, FUNCTION);
            case OCCUPANCY ->
                declare("cuOccupancyMaxPotentialBlockSize", INT_PTR, INT_PTR, FUNCTION, NO_CALLBACK, LONG, INT);
            case RESIDENT_BLOCKS ->
                declare("cuOccupancyMaxActiveBlocksPerMultiprocessor", INT_PTR, FUNCTION, INT, LONG);
            case LAUNCH ->
                declare("cuLaunchKernel", FUNCTION, INT, INT, INT, INT, INT, INT, INT, STREAM, PTR_PTR, PTR_PTR);
            case GRAPH_CREATE -> declare("cuGraphCreate", GRAPH_OUT, INT);
            case GRAPH_ADD_LAUNCH ->
                declare("cuGraphAddKernelNode_v2", NODE_OUT, GRAPH, NODE_LIST, LONG, KERNEL_NODE_PTR);
            case GRAPH_ADD_COPY ->
                declare("cuGraphAddMemcpyNode", NODE_OUT, GRAPH, NODE_LIST, LONG, COPY_NODE_PTR, CONTEXT);
            case GRAPH_ADD_FILL ->
                declare("cuGraphAddMemsetNode", NODE_OUT, GRAPH, NODE_LIST, LONG, FILL_NODE_PTR, CONTEXT);
            case GRAPH_INSTANTIATE -> declare("cuGraphInstantiateWithFlags", GRAPH_EXEC_OUT, GRAPH, LONG);
            case GRAPH_SET_LAUNCH -> declare("cuGraphExecKernelNodeSetParams_v2", GRAPH_EXEC, NODE, KERNEL_NODE_PTR);
            case GRAPH_LAUNCH -> declare("cuGraphLaunch", GRAPH_EXEC, STREAM);
            case GRAPH_DESTROY_INSTANCE -> declare("cuGraphExecDestroy", GRAPH_EXEC);
            case GRAPH_DESTROY -> declare("cuGraphDestroy", GRAPH);
            case RETAIN_CONTEXT -> declare("cuDevicePrimaryCtxRetain", CONTEXT_OUT, INT);
            case SET_FUNCTION_ATTRIBUTE -> declare("cuFuncSetAttribute", FUNCTION, INT, INT);
            case ENCODE_TENSOR_MAP ->
                declare(
                        "cuTensorMapEncodeTiled",
                        TENSOR_MAP_PTR,
                        INT,
                        INT,
                        PTR,
                        LONG_PTR,
                        LONG_PTR,
                        INT_PTR,
                        INT_PTR,
                        INT,
                        INT,
                        INT,
                        INT);
            case LINK_CREATE -> declare("cuLinkCreate_v2", INT, INT_PTR, PTR_PTR, LINK_OUT);
            case LINK_ADD -> declare("cuLinkAddData_v2", LINK, INT, PTR, LONG, STRING, INT, INT_PTR, PTR_PTR);
            case LINK_COMPLETE -> declare("cuLinkComplete", LINK, PTR_PTR, SIZE_PTR);
            case LINK_DESTROY -> declare("cuLinkDestroy", LINK);
            case DEVICE_PROPERTIES -> null;
        };
    }

    /** Returns the name in the header and in the preset. */
    String name() {
        return symbols.getFirst().replace("_v2", "").replace("WithFlags", "");
    }

    private static CudaFunction declare(String symbol, CType... parameters) {
        return new CudaFunction(List.of(symbol), List.of(parameters));
    }

    /** Accepts the symbol without {@code _v2} from an older driver, where both take the same arguments. */
    private CudaFunction orPlainSymbol() {
        return new CudaFunction(List.of(symbols.getFirst(), name()), parameters);
    }
}
