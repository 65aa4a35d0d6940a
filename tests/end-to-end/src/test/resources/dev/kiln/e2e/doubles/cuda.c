/* A test double of libcuda. The real header gives each function its symbol, and checks its parameters. */
#include <cuda.h>
#define FIRST_CURRENT NO_DEVICE
#include "model.h"
#include "graphs.h"

#define P(address) ((void *) (address))

static int initialised;
static atomic_int retained[DEVICES];

static int setting(const char *name, int otherwise) {
    return getenv(name) ? atoi(getenv(name)) : otherwise;
}

CUresult cuInit(unsigned flags) {
    REQUIRE(flags == 0);
    initialised = 1;
    return setting("DOUBLE_INIT", CUDA_SUCCESS);
}
CUresult cuDriverGetVersion(int *version) { *version = setting("DOUBLE_VERSION", 13000); return 0; }

static CUresult explain(CUresult code, const char **text, int describe) {
    switch (code) {
#define KNOWN(name, words) case name: *text = describe ? words : #name; return 0;
        KNOWN(CUDA_ERROR_OUT_OF_MEMORY, "out of memory")
        KNOWN(CUDA_ERROR_INVALID_PTX, "a PTX JIT compilation failed")
        KNOWN(CUDA_ERROR_ILLEGAL_ADDRESS, "an illegal memory access was encountered")
        KNOWN(CUDA_ERROR_SYSTEM_DRIVER_MISMATCH, "system has unsupported display driver / cuda driver combination")
        default: *text = NULL; return CUDA_ERROR_INVALID_VALUE;
    }
}
CUresult cuGetErrorName(CUresult code, const char **text) { return explain(code, text, 0); }
CUresult cuGetErrorString(CUresult code, const char **text) { return explain(code, text, 1); }

CUresult cuDeviceGetCount(int *count) { REQUIRE(initialised); *count = DEVICES; return 0; }
CUresult cuDeviceGet(CUdevice *device, int index) { REQUIRE(index >= 0 && index < DEVICES); *device = index; return 0; }
CUresult cuDeviceGetName(char *name, int size, CUdevice device) { snprintf(name, size, "Double %d", device); return 0; }
CUresult cuDeviceTotalMem(size_t *bytes, CUdevice device) { *bytes = TOTAL_MEMORY; return 0; }
CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
    switch (attribute) {
#define IS(name, number) case CU_DEVICE_ATTRIBUTE_##name: *value = number; return 0;
        IS(COMPUTE_CAPABILITY_MAJOR, device ? 14 : 9) IS(COMPUTE_CAPABILITY_MINOR, 0)
        IS(MAX_BLOCK_DIM_X, 1001) IS(MAX_BLOCK_DIM_Y, 1002) IS(MAX_BLOCK_DIM_Z, 1003)
        IS(MAX_GRID_DIM_X, 2001) IS(MAX_GRID_DIM_Y, 2002) IS(MAX_GRID_DIM_Z, 2003)
        IS(MAX_THREADS_PER_BLOCK, 1024) IS(MULTIPROCESSOR_COUNT, 132) IS(WARP_SIZE, 32)
        IS(MAX_THREADS_PER_MULTIPROCESSOR, 2048)
        IS(MAX_SHARED_MEMORY_PER_BLOCK, 49152) IS(MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 65536)
        default: return CUDA_ERROR_INVALID_VALUE;
    }
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
    REQUIRE(retained[device]++ == 0);
    *context = P(&retained[device]);
    return 0;
}
CUresult cuCtxGetCurrent(CUcontext *context) {
    context_calls++;
    *context = current == NO_DEVICE ? NULL : P(&retained[current]);
    return 0;
}
CUresult cuCtxSetCurrent(CUcontext context) {
    context_calls++;
    REQUIRE(!context || context == P(&retained[0]) || context == P(&retained[1]));
    current = context ? (atomic_int *) context - retained : NO_DEVICE;
    return 0;
}

CUresult cuMemGetInfo(size_t *free, size_t *total) {
    REQUIRE(current != NO_DEVICE);
    *free = FREE_MEMORY;
    *total = TOTAL_MEMORY;
    return lost;
}
CUresult cuMemAlloc(CUdeviceptr *address, size_t size) { return allocate(MEMORY, P(address), size, CUDA_ERROR_OUT_OF_MEMORY); }
CUresult cuMemFree(CUdeviceptr address) { return release(MEMORY, P(address)); }
CUresult cuMemHostAlloc(void **address, size_t size, unsigned flags) {
    REQUIRE(flags == (CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP));
    return allocate(PINNED, address, size, CUDA_ERROR_OUT_OF_MEMORY);
}
CUresult cuMemHostGetDevicePointer(CUdeviceptr *address, void *host, unsigned flags) {
    REQUIRE(flags == 0);
    *address = (CUdeviceptr) range(PINNED, host, 1);
    return 0;
}
CUresult cuMemFreeHost(void *address) { return release(PINNED, address); }
CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t size, CUstream s) { return copy(MEMORY, P(to), PINNED, from, size, s); }
CUresult cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t size, CUstream s) { return copy(PINNED, to, MEMORY, P(from), size, s); }
CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream s) { return copy(MEMORY, P(to), MEMORY, P(from), size, s); }
CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t count, CUstream s) { return fill(P(to), &value, 1, count, s); }
CUresult cuMemsetD16Async(CUdeviceptr to, unsigned short value, size_t count, CUstream s) { return fill(P(to), &value, 2, count, s); }
CUresult cuMemsetD32Async(CUdeviceptr to, unsigned value, size_t count, CUstream s) { return fill(P(to), &value, 4, count, s); }

CUresult cuStreamCreate(CUstream *stream, unsigned flags) { REQUIRE(flags == CU_STREAM_NON_BLOCKING); *stream = create(STREAM, 0); return 0; }
CUresult cuStreamDestroy(CUstream stream) { return destroy(use(STREAM, stream)); }
CUresult cuStreamSynchronize(CUstream stream) { return synchronize_stream(stream); }
CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus *status) {
    *status = use_stream(stream) && captured && stream == captured ? CU_STREAM_CAPTURE_STATUS_ACTIVE : CU_STREAM_CAPTURE_STATUS_NONE;
    return lost;
}
CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode) { *mode = exchange_mode(*mode); return 0; }
CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) { REQUIRE(use_stream(stream) && read_event(event) && flags == 0); return lost; }
CUresult cuEventCreate(CUevent *event, unsigned flags) {
    REQUIRE(flags == CU_EVENT_DEFAULT || flags == CU_EVENT_DISABLE_TIMING);
    *event = create_event(flags == CU_EVENT_DEFAULT);
    return 0;
}
CUresult cuEventDestroy(CUevent event) { return destroy(use(EVENT, event)); }
CUresult cuEventRecord(CUevent event, CUstream stream) { return record(event, stream); }
CUresult cuEventQuery(CUevent event) { return ask_event(event)->pending ? CUDA_ERROR_NOT_READY : lost; }
CUresult cuEventSynchronize(CUevent event) { ask_event(event)->pending = 0; return lost; }
CUresult cuEventElapsedTime(float *millis, CUevent start, CUevent end) { return elapsed(millis, start, end); }

static void *option(unsigned count, CUjit_option *keys, void **values, CUjit_option wanted) {
    for (unsigned i = 0; i < count; i++) {
        if (keys[i] == wanted) return values[i];
    }
    return NULL;
}
#define OPTION(name) option(count, keys, values, CU_JIT_##name)

/* The JIT refuses PTX that has the word "unassemblable". */
static CUresult jit(const char *ptx, unsigned count, CUjit_option *keys, void **values) {
    if (!strstr(ptx, "unassemblable")) return CUDA_SUCCESS;
    snprintf(OPTION(ERROR_LOG_BUFFER), (size_t) OPTION(ERROR_LOG_BUFFER_SIZE_BYTES), "line 4; error : no such thing");
    return CUDA_ERROR_INVALID_PTX;
}
CUresult cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned count, CUjit_option *keys, void **values) {
    /* As an old driver does with a newer toolkit's cubins, it refuses every fatbin. */
    if (*(const uint32_t *) image == 0xba55ed50) return CUDA_ERROR_INVALID_IMAGE;
    int is_cubin = memcmp(image, "\177ELF", 4) == 0;
    REQUIRE(is_cubin || strstr(image, ".version"));
    CUresult result = is_cubin ? CUDA_SUCCESS : jit(image, count, keys, values);
    if (result == CUDA_SUCCESS) {
        *module = load(image);
        use(MODULE, *module)->image = use(MODULE, *module)->name; /* The image need not outlive the call. */
    }
    return result;
}
CUresult cuModuleUnload(CUmodule module) { return unload(module); }
CUresult cuModuleGetFunction(CUfunction *f, CUmodule module, const char *name) { *f = function(module, name); return 0; }
CUresult cuModuleGetGlobal(CUdeviceptr *address, size_t *size, CUmodule module, const char *name) { return global(P(address), size, module, name, CUDA_ERROR_NOT_FOUND); }
CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction f) {
    use(FUNCTION, f);
    REQUIRE(attribute == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK || attribute == CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
    *value = attribute == CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES ? STATIC_SHARED : 896;
    return 0;
}
CUresult cuFuncSetAttribute(CUfunction f, CUfunction_attribute attribute, int value) {
    REQUIRE(attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES && value + STATIC_SHARED <= 65536);
    use(FUNCTION, f)->allowed_shared = value;
    return 0;
}
CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, CUfunction f, int threads, size_t shared) {
    REQUIRE(shared <= use(FUNCTION, f)->allowed_shared);
    *blocks = shared ? 1 : 1024 / threads;
    return 0;
}
CUresult cuOccupancyMaxPotentialBlockSize(int *grid, int *block, CUfunction f, CUoccupancyB2DSize sizer, size_t shared, int limit) {
    REQUIRE(!sizer && limit == 0 && shared <= use(FUNCTION, f)->allowed_shared);
    *grid = 264;
    *block = shared ? 128 : 768;
    return 0;
}
/* The "descriptor" is text that repeats the arguments. */
CUresult cuTensorMapEncodeTiled(CUtensorMap *map, CUtensorMapDataType type, cuuint32_t rank, void *address,
                                const cuuint64_t *sizes, const cuuint64_t *strides, const cuuint32_t *box, const cuuint32_t *steps,
                                CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle, CUtensorMapL2promotion promotion,
                                CUtensorMapFloatOOBfill fill) {
    REQUIRE((uintptr_t) map % 64 == 0 && rank == 3 && steps[0] == 1 && steps[1] == 1 && steps[2] == 1);
    REQUIRE(interleave == CU_TENSOR_MAP_INTERLEAVE_NONE && promotion == CU_TENSOR_MAP_L2_PROMOTION_L2_128B);
    REQUIRE(fill == CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
    sprintf((char *) map, "%lx, bf16 %d, 64B %d, sizes %lu %lu %lu, strides %lu %lu, box %u %u %u", (uintptr_t) range(MEMORY, address, 1),
            type == CU_TENSOR_MAP_DATA_TYPE_BFLOAT16, swizzle == CU_TENSOR_MAP_SWIZZLE_64B,
            sizes[0], sizes[1], sizes[2], strides[0], strides[1], box[0], box[1], box[2]);
    return 0;
}
static void *const markers[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, CU_LAUNCH_PARAM_BUFFER_SIZE, CU_LAUNCH_PARAM_END};

CUresult cuLaunchKernel(CUfunction handle, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz,
                        unsigned shared, CUstream stream, void **parameters, void **extra) {
    object *f = find(FUNCTION, handle, 0);
    if (current != f->device) return current == NO_DEVICE ? CUDA_ERROR_INVALID_CONTEXT : CUDA_ERROR_INVALID_HANDLE;
    if (lost) return lost;
    REQUIRE(use_stream(stream) && shared <= f->allowed_shared);
    run(f, (unsigned[]) {gx, gy, gz, bx, by, bz, shared}, parameters, extra, markers, CUDA_ERROR_ILLEGAL_ADDRESS);
    return 0;
}

static node kernel(const CUDA_KERNEL_NODE_PARAMS *p) {
    REQUIRE(!p->kern && p->sharedMemBytes <= use(FUNCTION, p->func)->allowed_shared);
    unsigned sizes[] = {p->gridDimX, p->gridDimY, p->gridDimZ, p->blockDimX, p->blockDimY, p->blockDimZ, p->sharedMemBytes};
    return kernel_node(p->func, sizes, p->kernelParams, p->extra, markers);
}
#define NEW_NODE CUgraphNode *n, CUgraph graph, const CUgraphNode *after, size_t count
CUresult cuGraphCreate(CUgraph *graph, unsigned flags) { return create_graph(P(graph), flags); }
CUresult cuGraphAddKernelNode(NEW_NODE, const CUDA_KERNEL_NODE_PARAMS *p) { return add_node(P(n), graph, P(after), count, kernel(p)); }
CUresult cuGraphAddMemcpyNode(NEW_NODE, const CUDA_MEMCPY3D *p, CUcontext context) {
    REQUIRE(context == P(&retained[current]) && p->Height == 1 && p->Depth == 1 && !p->srcXInBytes && !p->dstXInBytes);
    int in = p->srcMemoryType == CU_MEMORYTYPE_HOST, out = p->dstMemoryType == CU_MEMORYTYPE_HOST;
    REQUIRE((in || p->srcMemoryType == CU_MEMORYTYPE_DEVICE) && (out || p->dstMemoryType == CU_MEMORYTYPE_DEVICE));
    return add_node(P(n), graph, P(after), count, (node) {.to_kind = out ? PINNED : MEMORY, .to = out ? p->dstHost : P(p->dstDevice),
        .from_kind = in ? PINNED : MEMORY, .from = in ? p->srcHost : P(p->srcDevice), .bytes = p->WidthInBytes});
}
CUresult cuGraphAddMemsetNode(NEW_NODE, const CUDA_MEMSET_NODE_PARAMS *p, CUcontext context) {
    REQUIRE(context == P(&retained[current]));
    return add_node(P(n), graph, P(after), count, fill_node(P(p->dst), p->value, p->elementSize, p->width, p->height));
}
CUresult cuGraphInstantiate(CUgraphExec *instance, CUgraph graph, unsigned long long flags) { return instantiate(P(instance), graph, flags); }
CUresult cuGraphExecKernelNodeSetParams(CUgraphExec instance, CUgraphNode n, const CUDA_KERNEL_NODE_PARAMS *p) { return change_node(instance, n, kernel(p)); }
CUresult cuGraphLaunch(CUgraphExec instance, CUstream stream) { return replay(instance, stream, markers); }
CUresult cuGraphExecDestroy(CUgraphExec instance) { return destroy(use(INSTANCE, instance)); }
CUresult cuGraphDestroy(CUgraph graph) { return destroy(use(GRAPH, graph)); }

/* The "cubin" is the file that DOUBLE_CUBIN names, or else text that repeats the options. Like the driver, a link reads
 * them for as long as it lives. */
struct link { unsigned count; CUjit_option *keys; void **values; char cubin[1 << 16]; };
#define OPEN_LINK struct link *link = P(use(LINK, state)->bytes); \
    unsigned count = link->count; CUjit_option *keys = link->keys; void **values = link->values

CUresult cuLinkCreate(unsigned count, CUjit_option *keys, void **values, CUlinkState *state) {
    REQUIRE(current == 0);
    *state = create(LINK, sizeof(struct link));
    *(struct link *) use(LINK, *state)->bytes = (struct link) {count, keys, values};
    return 0;
}
CUresult cuLinkAddData(CUlinkState state, CUjitInputType type, void *data, size_t size, const char *name,
                       unsigned more, CUjit_option *more_keys, void **more_values) {
    OPEN_LINK;
    REQUIRE(type == CU_JIT_INPUT_PTX && strlen(data) + 1 == size && *name && !more && !more_keys && !more_values);
    return jit(data, count, keys, values);
}
CUresult cuLinkComplete(CUlinkState state, void **cubin, size_t *size) {
    OPEN_LINK;
    snprintf(OPTION(INFO_LOG_BUFFER), (size_t) OPTION(INFO_LOG_BUFFER_SIZE_BYTES), "info : 0 bytes gmem\nwarning : stack");
    *cubin = link->cubin;
    *size = sprintf(link->cubin, "sm_90a %d, level %ld, registers %ld", OPTION(TARGET) == P(CU_TARGET_COMPUTE_90A),
                    (long) OPTION(OPTIMIZATION_LEVEL), (long) OPTION(MAX_REGISTERS));
    if (getenv("DOUBLE_CUBIN")) {
        FILE *file = fopen(getenv("DOUBLE_CUBIN"), "rb");
        REQUIRE(file);
        *size = fread(link->cubin, 1, sizeof link->cubin, file);
        fclose(file);
    }
    return 0;
}
CUresult cuLinkDestroy(CUlinkState state) { return destroy(use(LINK, state)); }
