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
    LINK_OUT;

    boolean receivesHandle() {
        return switch (this) {
            case CONTEXT_OUT, STREAM_OUT, EVENT_OUT, MODULE_OUT, FUNCTION_OUT, LINK_OUT -> true;
            default -> false;
        };
    }
}
