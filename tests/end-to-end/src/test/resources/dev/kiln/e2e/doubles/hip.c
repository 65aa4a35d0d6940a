/* A test double of libamdhip64. The real header checks each function's parameters. */
#include <hip/hip_runtime_api.h>
#define FIRST_CURRENT 0
#include "model.h"
#include "graphs.h"

hipError_t hipInit(unsigned flags) { REQUIRE(flags == 0); return 0; }
hipError_t hipRuntimeGetVersion(int *version) { *version = 60342134; return 0; }

static const char *explain(hipError_t code, int describe) {
    switch (code) {
#define KNOWN(name, words) case name: return describe ? words : #name;
        KNOWN(hipErrorOutOfMemory, "out of memory")
        KNOWN(hipErrorIllegalAddress, "an illegal memory access was encountered")
        default: return describe ? "unknown error" : "hipErrorUnknown";
    }
}
const char *hipGetErrorName(hipError_t code) { return explain(code, 0); }
const char *hipGetErrorString(hipError_t code) { return explain(code, 1); }

hipError_t hipGetDeviceCount(int *count) { *count = DEVICES; return 0; }
hipError_t hipDeviceGet(hipDevice_t *device, int index) { REQUIRE(index >= 0 && index < DEVICES); *device = index; return 0; }
hipError_t hipDeviceGetName(char *name, int size, hipDevice_t device) { snprintf(name, size, "Double %d", device); return 0; }
hipError_t hipDeviceTotalMem(size_t *bytes, hipDevice_t device) { *bytes = TOTAL_MEMORY; return 0; }
hipError_t hipGetDeviceProperties(hipDeviceProp_t *properties, int device) {
    memset(properties, '?', sizeof *properties);
    strcpy(properties->gcnArchName, device ? "gfx90a:sramecc+:xnack+" : "gfx90a:sramecc+:xnack-");
    return 0;
}
hipError_t hipDeviceGetAttribute(int *value, hipDeviceAttribute_t attribute, int device) {
    switch (attribute) {
#define IS(name, number) case hipDeviceAttribute##name: *value = number; return 0;
        IS(MaxBlockDimX, 1001) IS(MaxBlockDimY, 1002) IS(MaxBlockDimZ, 1003)
        IS(MaxGridDimX, 2001) IS(MaxGridDimY, 2002) IS(MaxGridDimZ, 2003)
        IS(MaxThreadsPerMultiProcessor, 2048)
        IS(MaxThreadsPerBlock, 1024) IS(MultiprocessorCount, 132) IS(WarpSize, 64) IS(MaxSharedMemoryPerBlock, 65536)
        default: return hipErrorInvalidValue;
    }
}
hipError_t hipGetDevice(int *device) { context_calls++; *device = current; return 0; }
hipError_t hipSetDevice(int device) { context_calls++; REQUIRE(device >= 0 && device < DEVICES); current = device; return 0; }

hipError_t hipMemGetInfo(size_t *free, size_t *total) { *free = FREE_MEMORY; *total = TOTAL_MEMORY; return lost; }
hipError_t hipMalloc(void **address, size_t size) { return allocate(MEMORY, address, size, hipErrorOutOfMemory); }
hipError_t hipFree(void *address) { return release(MEMORY, address); }
hipError_t hipHostMalloc(void **address, size_t size, unsigned flags) {
    REQUIRE(flags == (hipHostMallocPortable | hipHostMallocMapped));
    return allocate(PINNED, address, size, hipErrorOutOfMemory);
}
hipError_t hipHostGetDevicePointer(void **address, void *host, unsigned flags) { REQUIRE(flags == 0); *address = range(PINNED, host, 1); return 0; }
hipError_t hipHostFree(void *address) { return release(PINNED, address); }
hipError_t hipMemcpyHtoDAsync(hipDeviceptr_t to, void *from, size_t size, hipStream_t s) { return copy(MEMORY, to, PINNED, from, size, s); }
hipError_t hipMemcpyDtoHAsync(void *to, hipDeviceptr_t from, size_t size, hipStream_t s) { return copy(PINNED, to, MEMORY, from, size, s); }
hipError_t hipMemcpyDtoDAsync(hipDeviceptr_t to, hipDeviceptr_t from, size_t size, hipStream_t s) { return copy(MEMORY, to, MEMORY, from, size, s); }
hipError_t hipMemsetD8Async(hipDeviceptr_t to, unsigned char value, size_t count, hipStream_t s) { return fill(to, &value, 1, count, s); }
hipError_t hipMemsetD16Async(hipDeviceptr_t to, unsigned short value, size_t count, hipStream_t s) { return fill(to, &value, 2, count, s); }
hipError_t hipMemsetD32Async(hipDeviceptr_t to, int value, size_t count, hipStream_t s) { return fill(to, &value, 4, count, s); }

hipError_t hipStreamCreateWithFlags(hipStream_t *stream, unsigned flags) { REQUIRE(flags == hipStreamNonBlocking); *stream = create(STREAM, 0); return 0; }
hipError_t hipStreamDestroy(hipStream_t stream) { return destroy(use(STREAM, stream)); }
hipError_t hipStreamSynchronize(hipStream_t stream) { return synchronize_stream(stream); }
hipError_t hipStreamIsCapturing(hipStream_t stream, hipStreamCaptureStatus *status) {
    *status = use_stream(stream) && captured && stream == captured ? hipStreamCaptureStatusActive : hipStreamCaptureStatusNone;
    return lost;
}
hipError_t hipThreadExchangeStreamCaptureMode(hipStreamCaptureMode *mode) { *mode = exchange_mode(*mode); return 0; }
hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned flags) { REQUIRE(use_stream(stream) && read_event(event) && flags == 0); return lost; }
hipError_t hipEventCreateWithFlags(hipEvent_t *event, unsigned flags) {
    REQUIRE(flags == hipEventDefault || flags == hipEventDisableTiming);
    *event = create_event(flags == hipEventDefault);
    return 0;
}
hipError_t hipEventDestroy(hipEvent_t event) { return destroy(use(EVENT, event)); }
hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream) { return record(event, stream); }
hipError_t hipEventQuery(hipEvent_t event) { return ask_event(event)->pending ? hipErrorNotReady : lost; }
hipError_t hipEventSynchronize(hipEvent_t event) { ask_event(event)->pending = 0; return lost; }
hipError_t hipEventElapsedTime(float *millis, hipEvent_t start, hipEvent_t end) { return elapsed(millis, start, end); }

hipError_t hipModuleLoadData(hipModule_t *module, const void *image) {
    REQUIRE(memcmp(image, "\177ELF", 4) == 0);
    *module = load(image);
    return 0;
}
hipError_t hipModuleUnload(hipModule_t module) { return unload(module); }
hipError_t hipModuleGetFunction(hipFunction_t *f, hipModule_t module, const char *name) { *f = function(module, name); return 0; }
hipError_t hipModuleGetGlobal(hipDeviceptr_t *address, size_t *size, hipModule_t module, const char *name) { return global(address, size, module, name, hipErrorNotFound); }
hipError_t hipFuncGetAttribute(int *value, hipFunction_attribute attribute, hipFunction_t f) {
    use(FUNCTION, f);
    REQUIRE(attribute == HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK || attribute == HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
    *value = attribute == HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES ? STATIC_SHARED : 896;
    return 0;
}
hipError_t hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, hipFunction_t f, int threads, size_t shared) {
    use(FUNCTION, f);
    *blocks = shared ? 1 : 1024 / threads;
    return 0;
}
hipError_t hipModuleOccupancyMaxPotentialBlockSize(int *grid, int *block, hipFunction_t f, size_t shared, int limit) {
    REQUIRE(use(FUNCTION, f) && limit == 0);
    *grid = 264;
    *block = shared ? 128 : 768;
    return 0;
}
static void *const markers[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, HIP_LAUNCH_PARAM_BUFFER_SIZE, HIP_LAUNCH_PARAM_END};

hipError_t hipModuleLaunchKernel(hipFunction_t f, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz,
                                 unsigned shared, hipStream_t stream, void **parameters, void **extra) {
    use_stream(stream);
    if (lost) return lost;
    if (bx * by * bz > 896) return hipErrorLaunchFailure;
    run(use(FUNCTION, f), (unsigned[]) {gx, gy, gz, bx, by, bz, shared}, parameters, extra, markers, hipErrorIllegalAddress);
    return 0;
}

static node kernel(const hipKernelNodeParams *p) {
    unsigned sizes[] = {p->gridDim.x, p->gridDim.y, p->gridDim.z, p->blockDim.x, p->blockDim.y, p->blockDim.z, p->sharedMemBytes};
    return kernel_node(p->func, sizes, p->kernelParams, p->extra, markers);
}
#define NEW_NODE hipGraphNode_t *n, hipGraph_t graph, const hipGraphNode_t *after, size_t count
#define ADD(...) add_node((void **) n, graph, (void *const *) after, count, __VA_ARGS__)
hipError_t hipGraphCreate(hipGraph_t *graph, unsigned flags) { return create_graph((void **) graph, flags); }
hipError_t hipGraphAddKernelNode(NEW_NODE, const hipKernelNodeParams *p) { return ADD(kernel(p)); }
hipError_t hipGraphAddMemcpyNode1D(NEW_NODE, void *to, const void *from, size_t bytes, hipMemcpyKind kind) {
    REQUIRE(kind == hipMemcpyHostToDevice || kind == hipMemcpyDeviceToHost || kind == hipMemcpyDeviceToDevice);
    return ADD((node) {.to_kind = kind == hipMemcpyDeviceToHost ? PINNED : MEMORY, .to = to,
                       .from_kind = kind == hipMemcpyHostToDevice ? PINNED : MEMORY, .from = from, .bytes = bytes});
}
hipError_t hipGraphAddMemsetNode(NEW_NODE, const hipMemsetParams *p) { return ADD(fill_node(p->dst, p->value, p->elementSize, p->width, p->height)); }
hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t *instance, hipGraph_t graph, unsigned long long flags) { return instantiate((void **) instance, graph, flags); }
hipError_t hipGraphExecKernelNodeSetParams(hipGraphExec_t instance, hipGraphNode_t n, const hipKernelNodeParams *p) { return change_node(instance, n, kernel(p)); }
hipError_t hipGraphLaunch(hipGraphExec_t instance, hipStream_t stream) { return replay(instance, stream, markers); }
hipError_t hipGraphExecDestroy(hipGraphExec_t instance) { return destroy(use(INSTANCE, instance)); }
hipError_t hipGraphDestroy(hipGraph_t graph) { return destroy(use(GRAPH, graph)); }
