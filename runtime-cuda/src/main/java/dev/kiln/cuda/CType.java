package dev.kiln.cuda;

/** The C type of a driver function's parameter, as far as the preset tells types apart. */
enum CType {
    BYTE,
    SHORT,
    /** Also an enum or a {@code CUdevice}. */
    INT,
    /** Also a {@code size_t} or a {@code CUdeviceptr}. */
    LONG,

    PTR,
    PTR_PTR,
    STRING,
    INT_PTR,
    LONG_PTR,
    SIZE_PTR,
    FLOAT_PTR,
    /** The occupancy callback, which is always null. */
    NO_CALLBACK,
    TENSOR_MAP_PTR,
    KERNEL_NODE_PTR,
    COPY_NODE_PTR,
    FILL_NODE_PTR,
    /** A list of one node, or null. */
    NODE_LIST,

    // The driver's handles, and pointers to where it stores one.
    CONTEXT,
    CONTEXT_OUT,
    STREAM,
    STREAM_OUT,
    EVENT,
    EVENT_OUT,
    MODULE,
    MODULE_OUT,
    FUNCTION,
    FUNCTION_OUT,
    LINK,
    LINK_OUT,
    GRAPH,
    GRAPH_OUT,
    NODE,
    NODE_OUT,
    GRAPH_EXEC,
    GRAPH_EXEC_OUT;

    boolean receivesHandle() {
        return switch (this) {
            case CONTEXT_OUT,
                    STREAM_OUT,
                    EVENT_OUT,
                    MODULE_OUT,
                    FUNCTION_OUT,
                    LINK_OUT,
                    GRAPH_OUT,
                    NODE_OUT,
                    GRAPH_EXEC_OUT -> true;
            default -> false;
        };
    }
}
